import type { Store } from "../model/ports/store.ts";

/** The store with some members replaced. It may be a class's instance, which spreading would break. */
export const storeWith = (store: Store, replaced: Partial<Store>): Store =>
  new Proxy(store, {
    get(target, name: keyof Store) {
      const member = name in replaced ? replaced[name] : target[name];
      return typeof member === "function" ? member.bind(target) : member;
    },
  });

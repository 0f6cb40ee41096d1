import type { Place, Store } from "@agentpack/core";
import { withOlderPacks } from "./legacy/wrapper.ts";
import { type FsStoreOptions, fsStore as plainStore } from "./store.ts";

export { type IgnoreMode, type InitOptions, type InitResult, initPack } from "./init/init.ts";
export { type PackLock, packLock } from "./lock/named.ts";
export { locate } from "./place/locate.ts";
export type { FsStoreOptions };

/** The `Store` on plain files, in today's layout or the older one. It holds nothing open, and the pack need not exist yet. */
export const fsStore = (place: Place, options?: FsStoreOptions): Store =>
  withOlderPacks(plainStore(place, options), place);

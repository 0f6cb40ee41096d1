import { cacheAt } from "../../ledger/cache.ts";
import type { Context } from "../../ledger/context.ts";

/** Answers that took reading files. A key names all the content that its answer depends on. */
interface Answers {
  /** `work` gives undefined for an answer that must not be kept. */
  get<Value>(key: string, work: () => Promise<Value | undefined>): Promise<Value | undefined>;
  save(): Promise<void>;
}

const saved = cacheAt<[string, unknown][]>("cache/sources.json", "sources 2");
const MAX_UNUSED = 200;

const opened = new WeakMap<Context, Promise<Answers>>();

async function open(ctx: Context): Promise<Answers> {
  const earlier = new Map(await saved.read(ctx));
  const used = new Map<string, unknown>();
  let grown = false;
  return {
    async get<Value>(key: string, work: () => Promise<Value | undefined>) {
      const known = (used.has(key) ? used.get(key) : earlier.get(key)) as Value | undefined;
      const value = known === undefined ? await work() : known;
      if (value === undefined) return undefined;
      grown ||= known === undefined;
      earlier.delete(key);
      used.set(key, value);
      return value;
    },
    async save() {
      if (!grown) return;
      grown = false;
      await saved.save(ctx, [...[...earlier].slice(-MAX_UNUSED), ...used]);
    },
  };
}

export function answersOf(ctx: Context): Promise<Answers> {
  const answers = opened.get(ctx) ?? open(ctx);
  opened.set(ctx, answers);
  return answers;
}

import type { LedgerEvent, LedgerId, Place, Store, StoredTexts } from "@agentpack/core";
import { isOlderLayout } from "../format.ts";
import { isOlder } from "../ledger/older-line.ts";
import { notAmong } from "../ledger/read.ts";
import type { OlderState } from "./state.ts";

const VIEW = /^(state|sources|tasks\/[^/]+\/passport)\.json$/;
/** Fits no ledger, so the read after it starts at the beginning. */
const NO_CURSOR = "older";

/** Shows a pack in the older layout as one of today's, and makes it one before its first write. */
export function withOlderPacks(store: Store & { texts: StoredTexts }, place: Place): Store {
  let settings: unknown;
  let state: Promise<OlderState | null> | undefined;
  const olderOutput = new Set<unknown>();

  async function config(): Promise<unknown> {
    settings = await store.config();
    state = undefined;
    return settings;
  }
  const isOld = async () => isOlderLayout(settings ?? (await config().catch(() => null)));
  const redactor = async () => (await import("./redact.ts")).redactorFor(settings ?? (await config()));

  /** Null once the ledgers hold everything. It is read once for each use case, which begins with `config`. */
  async function olderState(): Promise<OlderState | null> {
    if (!(await isOld())) return null;
    state ??= import("./state.ts").then(async ({ readOlderState }) => readOlderState(store, place, await redactor()));
    return state;
  }
  const added = async (ledger: LedgerId) => {
    const found = await olderState();
    return found && (found.events.get(ledger) ?? []);
  };

  /** Older lines stay in the ledger for good, so they are redacted on the way out. */
  async function redacted(events: LedgerEvent[]): Promise<LedgerEvent[]> {
    if (!events.some(isOlder)) return events;
    const redact = await redactor();
    return events.map((event) => {
      if (!isOlder(event)) return event;
      if (event.type === "evidence") olderOutput.add(event.path);
      return redact.event(event);
    });
  }

  async function beforeWrite(): Promise<void> {
    if (!(await isOld())) return;
    await (await import("./take-in.ts")).takeIn(store, place);
    await config();
  }

  return {
    ...store,
    config,
    texts: {
      list: store.texts.list,
      async rewrite(edit) {
        await beforeWrite();
        await store.texts.rewrite(edit);
      },
    },
    async read(ledger, cursor, limit) {
      const more = await added(ledger);
      const page = await (more ? store.read(ledger) : store.read(ledger, cursor, limit));
      const events = await redacted(page.events);
      if (!more) return { ...page, events };
      return { ...page, events: events.concat(notAmong(events, more)), cursor: NO_CURSOR };
    },
    async find(ledger, prefix) {
      const more = (await added(ledger))?.filter(({ id }) => id.startsWith(prefix)) ?? [];
      const found = await redacted(await store.find(ledger, prefix));
      return found.concat(notAmong(found, more));
    },
    async readFile(path) {
      if (VIEW.test(path) && (await olderState())) return null;
      const text = await store.readFile(path);
      return text && olderOutput.has(path) ? (await redactor()).text(text) : text;
    },
    async writeView(path, text) {
      if (!(await isOld())) await store.writeView(path, text);
    },
    async transact(work) {
      await beforeWrite();
      return store.transact(work);
    },
  };
}

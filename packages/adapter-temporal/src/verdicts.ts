import { AgentpackError, type Change, type LedgerEvent, type PackOptions, type Store } from "@agentpack/core";
import { storeWith } from "@agentpack/core/internal";

/** What an attempt has said about its files. A ledger forgets nothing, so this stays out of it until they are safe. */
export interface Verdicts {
  /** For the attempt, which reads its verdicts as if they were written. */
  store: Store;
  /** Whether they close or pass the task. */
  approve(): boolean;
  /** Refuses an approval of files that have changed since. */
  check(): Promise<void>;
  /** Writes them all at once. False if there are none. */
  release(): Promise<boolean>;
}

const isMove = ({ type }: LedgerEvent) => type === "task-moved";
const verdictOf = ({ verification }: LedgerEvent) => (verification as { status: string } | undefined)?.status;
const approves = (event: LedgerEvent) => event.to === "completed" || verdictOf(event) === "passed";

export const isVerdict = (event: LedgerEvent): boolean =>
  isMove(event)
    ? approves(event) || verdictOf(event) === "failed"
    : (event.type === "task-role" && event.status === "done") ||
      (event.type === "plan-step" && event.status === "completed");

export function holdVerdicts({ store, workspace }: PackOptions): Verdicts {
  const held: Required<Change> = { append: [], pointers: {}, files: [] };
  // Views that show a held verdict must not be stored either.
  const views = new Map<string, string>();
  let approved: string | null = null;
  const holding = () => held.append.length > 0;
  const heldIn = (id: string | null) => held.append.flatMap(({ ledger, events }) => (ledger === id ? events : []));
  const fingerprint = async () => (await workspace.files.scan()).fingerprint;

  async function hold({ append = [], pointers, files = [] }: Change): Promise<boolean> {
    const events = append.flatMap((part) => part.events);
    const move = events.findLast(isMove);
    // A move starts from where the last one led, so it shares that one's fate.
    const follows = move && held.append.some((part) => part.events.some(isMove));
    if (!follows && !events.some(isVerdict)) return false;
    if (move) approved = approves(move) ? await fingerprint() : null;
    for (const { ledger, events } of append) {
      const part = held.append.find((earlier) => earlier.ledger === ledger);
      if (part) part.events.push(...events);
      else held.append.push({ ledger, events: [...events] });
    }
    held.files.push(...files);
    Object.assign(held.pointers, pointers);
    return true;
  }

  const pointer = (worktree: string, stored: string | null) =>
    Object.hasOwn(held.pointers, worktree) ? (held.pointers[worktree] ?? null) : stored;

  return {
    store: storeWith(store, {
      revisions: undefined,
      current: async () => pointer(store.worktree, await store.current()),
      worktrees: async () =>
        (await store.worktrees()).map((one) => ({ ...one, current: pointer(one.name, one.current) })),
      async read(ledger, cursor) {
        const events = heldIn(ledger);
        if (events.length === 0) return store.read(ledger, cursor);
        const page = await store.read(ledger);
        return { ...page, events: [...page.events, ...events] };
      },
      find: async (ledger, prefix) => [
        ...(await store.find(ledger, prefix)),
        ...heldIn(ledger).filter(({ id }) => id.startsWith(prefix)),
      ],
      readFile: async (path) =>
        views.get(path) ?? held.files.findLast((file) => file.path === path)?.text ?? store.readFile(path),
      writeView: async (path, text) => (holding() ? void views.set(path, text) : store.writeView(path, text)),
      transact: (work) =>
        store.transact((transaction) =>
          work({ commit: async (change) => ((await hold(change)) ? undefined : transaction.commit(change)) }),
        ),
    }),
    approve: () => approved !== null,
    async check() {
      if (approved === null || approved === (await fingerprint())) return;
      const message = "Files changed after the activity closed or passed the task, so that was not recorded.";
      throw new AgentpackError("unverified", message, "Close or pass the task after the last edit.");
    },
    async release() {
      if (!holding()) return false;
      await store.transact((transaction) => transaction.commit(held));
      return true;
    },
  };
}

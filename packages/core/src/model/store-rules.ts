import { AgentpackError } from "../base/error.ts";
import { eventProblem, type LedgerEvent } from "./events/all.ts";
import type { Transaction } from "./ports/store.ts";

// What every built-in store refuses.

/** An event as JSON. One that readers would call damaged must not be acknowledged. */
export function eventJson(event: LedgerEvent): string {
  const json = JSON.stringify(event);
  const problem = eventProblem(JSON.parse(json));
  if (!problem) return json;
  throw new AgentpackError("invalid-input", `This event cannot be stored: ${problem}.`, "Correct it and try again.");
}

/** Gives the path back, unless it leaves the pack. */
export function insidePack(path: string): string {
  if (path.split("/").every((name) => !/^[. ]*$|[\\:\p{Cc}]/u.test(name))) return path;
  const hint = 'Give a path relative to the pack, with "/" and without "..".';
  throw new AgentpackError("outside-worktree", `${JSON.stringify(path)} is not a path inside the pack.`, hint);
}

/** Runs a transaction's work, which may call `commit` once. */
export async function commitOnce<T>(
  work: (transaction: Transaction) => Promise<T>,
  commit: Transaction["commit"],
): Promise<T> {
  let open = true;
  try {
    return await work({
      async commit(change) {
        if (!open) throw new Error("A transaction commits at most once, before it ends.");
        open = false;
        await commit(change);
      },
    });
  } finally {
    open = false;
  }
}

import type { Context } from "../../ledger/context.ts";
import { randomId } from "../../ledger/ids.ts";
import { readOutline } from "../../ledger/outline.ts";
import type { Writer } from "../../ledger/write.ts";
import { standingFailures } from "../../model/checks.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import { callingChats } from "../chats/activity.ts";
import { ageOf, DAY_MS, isHere, readIndex } from "../chats/ledger/read.ts";
import { evidenceIn } from "../evidence/records.ts";
import { loadTasks } from "../tasks/all-tasks.ts";
import { automaticTasks } from "../tasks/choose.ts";
import { isUnfinished } from "./finished.ts";

/** Work that is older is not taken for the work at hand. */
export const RECENT_MS = 3 * DAY_MS;

/** What was going on here before a task is started. */
interface WorkBefore {
  /** The unfinished automatic task of the chat that starts it. */
  own?: string;
  /** The checks that stand failed, and that no task has begun since. */
  failures: LedgerEvent[];
}

export async function workBefore(ctx: Context): Promise<WorkBefore> {
  const chats = (await readIndex(ctx)).filter((chat) => isHere(ctx, chat));
  const callers = callingChats(ctx, chats);
  const { value: latest } = await automaticTasks(ctx, callers.length === 1 ? callers : chats).next();
  if (latest && callers.length === 1 && (await isUnfinished(ctx, latest, await ctx.workspace.repository.state())))
    return { own: latest.passport.id, failures: [] };
  const events: LedgerEvent[] = [];
  for (const ledger of latest ? [null, latest.passport.id] : [null])
    events.push(...(await readOutline(ctx, ledger)).events);
  const runs = evidenceIn(events).filter(({ worktree }) => worktree === ctx.store.worktree);
  const failed = standingFailures(runs.sort((a, b) => (a.ts < b.ts ? -1 : Number(a.ts > b.ts))));
  const recent = failed.filter(({ ts }) => ageOf(ctx, ts) < RECENT_MS);
  if (recent.length === 0) return { failures: [] };
  // A task that began after a failure has had it, and may have mended it.
  const tasks = (await loadTasks(ctx)).filter(({ holder }) => holder === ctx.store.worktree);
  const since = tasks.findLast(({ passport }) => passport.id !== latest?.passport.id)?.passport.createdAt ?? "";
  return { failures: recent.filter(({ ts }) => ts >= since) };
}

/** Copies evidence into a new task, with its time and its output. */
export async function carry(ctx: Context, writer: Writer, task: string, events: LedgerEvent[]): Promise<void> {
  for (const { key: _, ...event } of events) await writer.adopt(task, { ...event, id: randomId(ctx) }, "last");
}

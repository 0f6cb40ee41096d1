import type { Context } from "../ledger/context.ts";
import { isHere, readChats } from "../work/chats/ledger/read.ts";
import { emptySummary } from "../work/chats/ledger/summary.ts";
import { latestWork } from "../work/lifecycle/latest.ts";
import { currentTask } from "../work/tasks/select.ts";
import { isAway, whereabouts } from "../work/tasks/whereabouts.ts";
import { GO_ON, type Greeted, handoff } from "./greeting.ts";
import { greeting } from "./start.ts";

/** What the hooks would tell a chat that began in this worktree now. */
export interface NextHandoff {
  /** Empty if there is nothing to tell. */
  atStart: string;
  /** What it would be told besides, if its first prompt asked to go on. */
  toGoOn: string | null;
}

export async function nextHandoff(ctx: Context): Promise<NextHandoff> {
  const task = await currentTask(ctx);
  const away = task !== null && isAway(await whereabouts(ctx, task));
  const others = (await readChats(ctx)).filter((chat) => isHere(ctx, chat));
  const chat: Greeted = {
    ...{ ctx, task, away, others, delegated: false },
    ledger: away ? null : (task?.passport.id ?? null),
    summary: emptySummary("", "unknown", ctx.store.worktree),
    inTime: (work) => work,
  };
  const { text, full } = await greeting(chat, false);
  const work = full ? null : await latestWork(ctx, others);
  const toGoOn = work && (await handoff({ ...chat, ledger: work.task?.passport.id ?? null }, work.chat.id, GO_ON));
  return { atStart: text, toGoOn };
}

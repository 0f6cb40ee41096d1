import type { Context } from "../ledger/context.ts";
import type { LedgerId } from "../model/ports/store.ts";
import { callingChats } from "../work/chats/activity.ts";
import { findChat, isHere, readChats } from "../work/chats/ledger/read.ts";
import { latestWork } from "../work/lifecycle/latest.ts";
import { pathsOf, taskChanges } from "../work/tasks/changes.ts";
import { taskOfChat } from "../work/tasks/choose.ts";
import { currentTask, selectTask } from "../work/tasks/select.ts";
import { readSituation, type Situation } from "./situation.ts";
import { readStory, type Story } from "./story/read.ts";

/** All that a resume is about. */
export interface WorkAtHand {
  situation: Situation;
  story: Story;
  /** The task's changes, where chats have worked on it, and what differs from HEAD. Null if not known. */
  changed: Set<string> | null;
  uncommitted: Set<string> | null;
}

/** The task and the chat that a resume is about: those named, the caller's, the current task, or the latest work. */
async function subjectOf(ctx: Context, typed: string | undefined): Promise<{ ledger: LedgerId; about?: string }> {
  const all = await readChats(ctx);
  if (typed !== undefined) {
    const chat = findChat(all, typed);
    const found = ctx.task === undefined ? await taskOfChat(ctx, chat) : { task: await selectTask(ctx), away: false };
    return { ledger: (!found?.away && found?.task?.passport.id) || null, about: chat.id };
  }
  const task = await selectTask(ctx);
  const ledger = task?.passport.id ?? null;
  const chats = all.filter((chat) => isHere(ctx, chat));
  const [caller, rival] = callingChats(ctx, chats);
  const own = rival ? undefined : caller;
  if (ctx.task !== undefined || ctx.withoutChats || (ledger && (own?.on.includes(ledger) || (await currentTask(ctx)))))
    return { ledger };
  const work = await latestWork(
    ctx,
    chats.filter((chat) => chat !== own),
  );
  return work ? { ledger: work.task?.passport.id ?? null, about: work.chat.id } : { ledger, about: own?.id };
}

export async function readWork(ctx: Context, chat: string | undefined): Promise<WorkAtHand> {
  let about: string | undefined;
  const situation = await readSituation(ctx, false, async (choosing) => {
    const subject = await subjectOf(choosing, chat);
    about = subject.about;
    return subject.ledger;
  });
  const { task, events, scan, git } = situation;
  const story = await readStory(ctx, task, about);
  const worked = task && story.chats.some(({ tasks }) => task.passport.id in tasks);
  const changes = worked ? await taskChanges(ctx, task.passport.id, events, scan, Promise.resolve(git)) : null;
  const uncommitted = git.available && git.changes ? new Set(pathsOf(git.changes)) : null;
  // A task does not know of edits that only a transcript shows, or that came before it.
  const edits = story.entries.flatMap((entry) => (entry.type === "edit" ? entry.paths : []));
  const unknown = edits.filter((path) => !task?.files?.[path] && uncommitted?.has(path));
  return { situation, story, changed: changes && new Set([...changes, ...unknown]), uncommitted };
}

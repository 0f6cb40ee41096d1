import { oneLine } from "../base/text/safe.ts";
import { forgetExpired } from "../exchange/forget/forget.ts";
import { readOutline } from "../ledger/outline.ts";
import { BETWEEN_TURNS } from "../model/events/checkpoints.ts";
import type { HappeningOf } from "../model/happenings.ts";
import type { ChatMemory } from "../work/chats/ledger/memory.ts";
import { isExpired, readChats } from "../work/chats/ledger/read.ts";
import { checkpointsHere } from "../work/checkpoints/records.ts";
import { closeFinished } from "../work/lifecycle/finished.ts";
import { latestWork, type Work } from "../work/lifecycle/latest.ts";
import { catchUp } from "../work/runs/catch-up.ts";
import { loadTasks } from "../work/tasks/all-tasks.ts";
import { isOpen, loadTask } from "../work/tasks/select.ts";
import type { Advice } from "./advice.ts";
import { type Chat, lines } from "./chat.ts";
import { BACKGROUND, GO_ON, type Greeted, handoff, notice } from "./greeting.ts";
import { lookAtTree } from "./tree.ts";

interface Greeting {
  text: string;
  /** The chat whose work it is about. */
  about?: string;
  full: boolean;
}

async function withoutTask(chat: Greeted): Promise<Greeting> {
  const { ctx, others } = chat;
  const work = await latestWork(ctx, others);
  if (work?.unfinished && work.recent && work.busy.length === 0)
    return { text: await handoff(chat, work.chat.id, BACKGROUND), about: work.chat.id, full: true };
  if (work) return { text: notice(ctx, work), full: false };
  const { events } = await readOutline(ctx, null);
  const known = events.some(({ type }) => ["decision", "dead-end", "note", "state-changed"].includes(type));
  return { text: known ? "Agentpack holds records of earlier work here: `agentpack resume`." : "", full: false };
}

/** What a chat is told as it begins, or `continues` after a compaction or a pause. */
export async function greeting(chat: Greeted, continues: boolean): Promise<Greeting> {
  const { task, away, summary, delegated } = chat;
  if (task && !away) return { text: await handoff(chat, undefined), full: true };
  if (delegated) return { text: "", full: false };
  const elsewhere =
    task &&
    `Agentpack's task "${oneLine(task.passport.title, 80)}" is on ${oneLine(task.passport.branch ?? "a detached HEAD", 80)}, and this worktree is not, so nothing is gated or recorded for it.`;
  if (continues && (summary.tells || summary.parent))
    return { text: await handoff(chat, summary.id, elsewhere ?? undefined), full: true };
  const told = await withoutTask(chat);
  return { ...told, text: lines(elsewhere, told.text) };
}

/** Makes the chat the successor of earlier work. */
async function succeed(chat: Chat, { chat: earlier, task }: Pick<Work, "chat" | "task">, joins: boolean) {
  if (joins && task && !chat.ledger) await chat.join(task, true);
  await chat.update(({ summary, add }) => summary.parent || add({ type: "continues", parent: earlier.id }));
}

/** A fork's hook or transcript names the chat that it was made from. */
async function readOwnTranscript(chat: Chat, named: string | undefined): Promise<void> {
  const { parent = named } = (await chat.inTime(catchUp(chat.ctx, chat.summary, { file: chat.transcript }))) ?? {};
  const earlier = chat.others.find(({ id }) => id === parent);
  const id = earlier?.on.at(-1);
  const task = id ? await loadTask(chat.ctx, id) : null;
  if (earlier) await succeed(chat, { chat: earlier, task: task && isOpen(task) ? task : null }, true);
}

async function tidy({ ctx }: Chat): Promise<void> {
  if ((await readChats(ctx)).some((chat) => isExpired(ctx, chat))) await forgetExpired(ctx);
  await closeFinished(ctx, await loadTasks(ctx));
}

export async function onStart(chat: Chat, { source, parent, afterPrompt }: HappeningOf<"start">): Promise<Advice> {
  const continues = source !== "startup" && source !== "clear";
  const isNew = !continues || !chat.summary.hookAt;
  if (continues) await readOwnTranscript(chat, parent);
  await chat.update(({ summary, memory, add }) => {
    // The model has forgotten what it was told about each file.
    memory.met = { ...memory.met, [chat.agent ?? ""]: { paths: [], tokens: 0 } };
    if (source === "compact" || (afterPrompt && summary.state === "working")) return;
    memory.turnAt = undefined;
    // A chat that is opened again waits for a prompt, whatever it was doing when it stopped.
    if (summary.state === "working") add({ type: "closed" });
  });
  const byPrompt = ({ greeting }: ChatMemory) => afterPrompt && !continues && greeting?.settled;
  const told = byPrompt(chat.memory) ? null : await greeting(chat, continues);
  const context = await chat.update(({ memory }) => {
    if (!told || byPrompt(memory)) return "";
    const { text, about, full } = told;
    memory.greeting = { about, full, settled: continues ? memory.greeting?.settled : undefined };
    if (text.includes("ran out of time")) memory.skipped = [];
    return text;
  });
  // The first prompt looks at the tree anyway. A first look is slow, and is better taken while the user types.
  if (!(await checkpointsHere(chat.ctx, chat.ledger)).some(({ snapshot }) => snapshot))
    await lookAtTree(chat, { summary: BETWEEN_TURNS[0], quiet: true });
  if (isNew) await chat.inTime(tidy(chat));
  return { context };
}

/** The handoff for a first prompt that asks to go on, and the greeting of a chat whose start no hook saw. */
export async function atFirstPrompt(chat: Chat, goesOn: "only" | "partly" | false): Promise<string> {
  const work = goesOn && !chat.ledger ? await latestWork(chat.ctx, chat.others) : null;
  if (work) await succeed(chat, work, goesOn === "only");
  const byStart = ({ greeting }: ChatMemory) => (work ? greeting?.full && greeting.about === work.chat.id : greeting);
  if (byStart(chat.memory)) return "";
  const text = work ? await handoff(chat, work.chat.id, GO_ON) : (await greeting(chat, false)).text;
  // Copilot runs both hooks at once, so the first to get here tells it.
  return chat.update(({ memory }) => {
    if (byStart(memory)) return "";
    memory.greeting = { full: false, ...memory.greeting, settled: true };
    return text;
  });
}

/** A chat without a task that asks for the resume takes up the work that it is shown. */
export async function onResume(chat: Chat, command: string): Promise<void> {
  const [, typed] = /--chat[ =]["']?([\w-]+)/.exec(command) ?? [];
  const others = typed ? chat.others.filter(({ id }) => id.startsWith(typed)) : chat.others;
  const work = await latestWork(chat.ctx, others);
  if (work?.unfinished && !work.busy.includes(work.chat) && (work.recent || typed)) await succeed(chat, work, true);
}

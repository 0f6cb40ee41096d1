import { AgentpackError } from "../base/error.ts";
import { within } from "../base/within.ts";
import type { Context } from "../ledger/context.ts";
import type { EntryDraft } from "../model/chat-entries.ts";
import type { Task } from "../model/folds/task.ts";
import type { Input } from "../model/inputs/all.ts";
import type { LedgerId } from "../model/ports/store.ts";
import { addLast, type ChatMemory, readMemory } from "../work/chats/ledger/memory.ts";
import { ageOf, DAY_MS, isHere, ownChatId, readChats } from "../work/chats/ledger/read.ts";
import { type ChatSummary, emptySummary, lastSeen } from "../work/chats/ledger/summary.ts";
import { type ChatWriter, writeChat } from "../work/chats/ledger/write.ts";
import { addFromHook } from "../work/runs/catch-up.ts";
import { taskOfChat } from "../work/tasks/choose.ts";
import { currentTask, isOpen, loadTask, matchTaskId } from "../work/tasks/select.ts";
import { follow, isAway } from "../work/tasks/whereabouts.ts";

/** One hook's view of its chat. */
export interface Chat {
  /** Names the chat's task, where it has one. */
  ctx: Context;
  summary: ChatSummary;
  memory: ChatMemory;
  /** The other chats of this worktree, the latest last. */
  others: ChatSummary[];
  /** The subagent in which the hook fired. */
  agent: string | undefined;
  delegated: boolean;
  /** The caller finishes afterwards what this hook has no time for. */
  finishes: boolean;
  transcript: string | undefined;
  task: Task | null;
  /** The worktree has left the task's branch. */
  away: boolean;
  /** Where its records go. */
  ledger: LedgerId;
  update<Result>(change: (writer: ChatWriter) => Result): Promise<Result>;
  /** Stores cleaned entries, and makes any other change under the same lock. */
  record(drafts: EntryDraft[], change?: (writer: ChatWriter) => unknown): Promise<void>;
  /** Moves the chat to a task. The next update stores that. */
  join(task: Task | null, keeps?: boolean): Promise<void>;
  /** Null if the work is not done in the hook's time. It is then named in the next resume, if `what` is given. */
  inTime<Value>(work: Promise<Value>, what?: string): Promise<Value | null>;
}

async function namedTask(ctx: Context): Promise<Task | null> {
  const id = ctx.task && matchTaskId(await ctx.store.tasks(), ctx.task);
  const task = id ? await loadTask(ctx, id) : null;
  return task && isOpen(task) ? task : null;
}

/** The worktree's current task, where the chat is to take it up. It keeps a named task whatever other chats do. */
async function adopted({ ctx, summary, others }: Chat, own: Task | undefined, { happening }: Input<"observe">) {
  const begins = !summary.hookAt || (happening.type === "start" && ["startup", "clear"].includes(happening.source));
  const free = !own || (own.passport.automatic && happening.type === "request");
  const current = begins || free ? await currentTask(ctx) : null;
  if (!current || begins) return current;
  // A task that turns up in the middle of a chat is this one's only if a person started it, and no other chat.
  const recent = others.filter((other) => ageOf(ctx, lastSeen(other)) < DAY_MS);
  const taken = recent.some(({ on, running }) => running?.calls || on.includes(current.passport.id));
  return taken || current.passport.id in summary.tasks ? null : current;
}

export async function openChat(base: Context, input: Input<"observe">): Promise<Chat> {
  const deadline = base.now().getTime() + (input.timeLimitMs ?? Number.POSITIVE_INFINITY);
  const id = ownChatId(base);
  const [all, memory] = await Promise.all([readChats(base), readMemory(base, id)]);
  const delegated = input.delegated === true;
  let joining: EntryDraft | undefined;

  const chat: Chat = {
    ctx: { ...base, task: undefined },
    summary: all.find((one) => one.id === id) ?? emptySummary(id, base.client ?? "unknown", base.store.worktree),
    memory,
    others: all.filter((one) => one.id !== id && isHere(base, one)),
    agent: input.agent,
    delegated,
    finishes: input.finishes === true,
    // A delegated chat's prompts would come back from its transcript as requests.
    transcript: delegated ? undefined : input.transcript,
    ...{ task: null, away: false, ledger: null },

    async update(change) {
      const { branch, head } = await base.workspace.repository.head();
      return writeChat(base, id, (writer) => {
        const { summary, memory } = writer;
        const hookAt = base.now().toISOString();
        Object.assign(summary, { hookAt, branch, head, worktree: base.store.worktree, foreign: undefined });
        summary.process = input.process ?? base.process ?? summary.process;
        memory.noticedAt ??= hookAt;
        if (chat.transcript && chat.transcript !== memory.transcript?.file && !chat.agent && base.config.chats.record)
          memory.transcript = { file: chat.transcript };
        if (joining?.type === "joined" && joining.task !== (summary.on.at(-1) ?? null)) writer.add(joining);
        joining = undefined;
        Object.assign(chat, { summary, memory });
        return change(writer);
      });
    },

    record: (drafts, change) =>
      chat.update((writer) => {
        if (drafts.length > 0) writer.memory.asked = undefined;
        addFromHook(
          writer,
          drafts.map((draft) => ({ ...draft, agent: chat.agent })),
        );
        change?.(writer);
      }),

    async join(task, keeps) {
      joining = { type: "joined", task: task?.passport.id ?? null, keeps };
      await stand(task);
    },

    async inTime(work, what) {
      const done = await within(deadline - base.now().getTime(), work);
      if (done) return done.value;
      if (what) await chat.update(({ memory }) => noteSkipped(memory, what));
      return null;
    },
  };

  async function stand(task: Task | null): Promise<void> {
    const away = task !== null && isAway(await follow(base, task));
    const ledger = away ? null : (task?.passport.id ?? null);
    Object.assign(chat, { task, away, ledger, ctx: { ...base, task: task?.passport.id } });
  }

  // A task that the caller names comes first: a pipeline's agent may read where the user's own task is current.
  const own = (await taskOfChat(base, chat.summary))?.task;
  const other = (await namedTask(base)) ?? (await adopted(chat, own, input));
  await (other ? chat.join(other) : stand(own ?? null));
  return chat;
}

export function noteSkipped(memory: ChatMemory, what: string): void {
  memory.skipped = addLast(memory.skipped, [what.slice(0, 200)], 5);
}

/** Those of a tool's paths that lie in the worktree. */
export async function pathsInside({ workspace }: Context, typed: string[]): Promise<string[]> {
  const paths = new Set<string>();
  for (const path of typed) {
    try {
      paths.add(await workspace.files.resolve(path));
    } catch (error) {
      if (!(error instanceof AgentpackError)) throw error;
    }
  }
  return [...paths];
}

/** The pieces of advice that are there, one to a line. */
export const lines = (...pieces: (string | null | undefined)[]): string => pieces.filter(Boolean).join("\n");

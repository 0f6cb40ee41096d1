import type { Context } from "../ledger/context.ts";
import { readingOnce } from "../ledger/read-once.ts";
import { write } from "../ledger/write.ts";
import { type Happening, onlyLooks } from "../model/happenings.ts";
import type { Input } from "../model/inputs/all.ts";
import { entriesOf } from "../work/chats/entries.ts";
import { catchUp } from "../work/runs/catch-up.ts";
import { waitingFindings } from "../work/sync/state.ts";
import { selectTask } from "../work/tasks/select.ts";
import { follow, isAway } from "../work/tasks/whereabouts.ts";
import type { Advice, Observed } from "./advice.ts";
import { type Chat, lines, noteSkipped, openChat } from "./chat.ts";
import { deliverable, othersEdits } from "./deliver.ts";

/** Git's hook belongs to no chat. */
async function recordCommit(ctx: Context): Promise<void> {
  const task = await selectTask({ ...ctx, writes: false });
  const { head } = await ctx.workspace.repository.head();
  if (!task || !head || isAway(await follow(ctx, task))) return;
  const { id: ledger, currentHead } = task.passport;
  const since = currentHead ? await ctx.workspace.repository.commitsSince(currentHead) : null;
  const draft = { type: "commit" as const, head, subject: since?.commits[0]?.subject };
  await write(ctx, { name: "commit", ledger, key: head }, (writer) => writer.add(ledger, draft, writer.id));
}

async function respond(chat: Chat, happening: Happening): Promise<Advice> {
  switch (happening.type) {
    case "start":
      return (await import("./start.ts")).onStart(chat, happening);
    case "subagent-start":
      return (await import("./subagent.ts")).briefSubagent(chat);
    case "request":
      return (await import("./request.ts")).onRequest(chat, happening);
    case "read":
    case "before-edit":
      return (await import("./touch.ts")).onTouch(chat, happening.paths, happening.type === "before-edit");
    case "after-edit":
      return (await import("./edit.ts")).afterEdit(chat, happening);
    case "before-command":
      return (await import("./commands.ts")).beforeCommand(chat, happening);
    case "after-command":
      return (await import("./commands.ts")).afterCommand(chat, happening);
    case "stop":
      return (await import("./stop.ts")).onStop(chat, happening);
    case "skipped":
      await chat.update(({ memory }) => noteSkipped(memory, happening.what));
      if (chat.finishes) await (await import("./tree.ts")).owe(chat, { summary: "After a hook ran out of time" });
      return {};
    case "finish":
      return (await import("./finish.ts")).finish(chat);
    default:
      // The transcript may hold private text, after which no summary is kept, and may be gone after the chat's end.
      if (happening.type === "summary" || happening.type === "end")
        await chat.inTime(catchUp(chat.ctx, chat.summary, { file: chat.transcript }));
      await chat.record(entriesOf(chat.ctx, happening));
      return {};
  }
}

/** Says once that work waits, at a start or, where the fetch took longer, at the next prompt. */
async function workThatWaits(chat: Chat, said = ""): Promise<string> {
  const [{ message = "" } = {}] = chat.delegated || chat.agent ? [] : await waitingFindings(chat.ctx);
  const told = message.replace(/, [^,]*\), and is not/, "");
  if (!message || told === chat.memory.toldOfWork) return "";
  await chat.update(({ memory }) => Object.assign(memory, { toldOfWork: told }));
  return said.includes(message) ? "" : `Agentpack: ${message}`;
}

const HEARS_OF_OTHERS = new Set(["request", "read", "before-edit", "after-edit", "after-command"]);

export async function observe(ctx: Context, input: Input<"observe">): Promise<Observed> {
  const { happening, carries, collects } = input;
  if (happening.type === "commit") return recordCommit(ctx).then(() => ({}));
  if (onlyLooks(happening) && !collects) return {};
  const chat = await openChat({ ...ctx, store: readingOnce(ctx.store) }, input);
  const advice = onlyLooks(happening) ? {} : await respond(chat, happening);
  const listens = HEARS_OF_OTHERS.has(happening.type) && !advice.deny && (carries?.includes("context") ?? true);
  const waits =
    happening.type === "start" || happening.type === "request" ? await workThatWaits(chat, advice.context) : "";
  const context = lines(waits, listens ? await othersEdits(chat) : "", advice.context);
  const told = await deliverable(chat, { ...advice, context }, input);
  return chat.finishes && chat.memory.owed ? { ...told, unfinished: true } : told;
}

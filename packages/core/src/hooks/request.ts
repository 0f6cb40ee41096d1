import type { HappeningOf } from "../model/happenings.ts";
import { entriesOf } from "../work/chats/entries.ts";
import { asksToGoOn, onlyGoesOn } from "../work/chats/going-on.ts";
import { hashOf } from "../work/chats/ledger/write.ts";
import { addFromHook, catchUp } from "../work/runs/catch-up.ts";
import type { Advice } from "./advice.ts";
import type { Chat } from "./chat.ts";

export async function onRequest(chat: Chat, request: HappeningOf<"request">): Promise<Advice> {
  const { ctx, summary, memory } = chat;
  const drafts = chat.delegated || chat.agent ? [] : entriesOf(ctx, request);
  const hash = drafts.map(hashOf).at(-1);
  if (hash && hash === memory.asked) return {};
  const first = hash && !memory.greeting?.settled && !summary.tells;
  // No hook fires when the user interrupts a turn, so only the transcript has its end.
  if (summary.state === "working" && hash) await chat.inTime(catchUp(ctx, summary, { file: chat.transcript }));
  const goesOn = asksToGoOn(request.text) && (onlyGoesOn(request.text) ? "only" : "partly");
  const needsGreeting = first && (goesOn || !memory.greeting);
  const context = needsGreeting ? await (await import("./start.ts")).atFirstPrompt(chat, goesOn) : "";
  // What the user has changed before a turn must not pass for its work, also where no hook saw the chat start.
  if (hash && !memory.turnAt) await (await import("./tree.ts")).lookBeforeTurn(chat);
  await chat.update((writer) => {
    if (hash && hash === writer.memory.asked) return;
    addFromHook(writer, drafts);
    if (chat.agent) return;
    const greeting = { full: false, ...writer.memory.greeting, settled: true };
    Object.assign(writer.memory, { asked: hash, sentBack: undefined, ...(hash && { greeting }) });
    if (request.while && writer.memory.turnAt) return;
    writer.memory.turnAt = ctx.now().toISOString();
    writer.summary.running = undefined;
  });
  return { context };
}

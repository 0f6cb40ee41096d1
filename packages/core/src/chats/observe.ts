import type { Context } from "../context.ts";
import type { Input } from "../inputs.ts";
import { write } from "../ledger/write.ts";
import { clip } from "../text/safe.ts";
import { type Chat, noteSkipped, openChat } from "./chat.ts";
import type { Happening } from "./inputs.ts";
import type { Advice } from "./methods.ts";
import { noteRequests, noteTodos } from "./trail.ts";

const MAX_REPLY = 9500;

/** The chat itself has changed which task is current, so it goes along. */
const MOVES_TASK = /\bagentpack\b[^|;&]*\btask +(?:start|switch|park|unblock)\b/;
/** Most of an agent's commands only look, and their hooks must cost next to nothing. */
const ONLY_LOOKS = /^\s*(?:ls|cat|head|tail|grep|rg|wc|pwd|echo|which|git (?:status|diff|log|show))\b[^|;&<>`$\n]*$/;

async function recordCommit({ ctx, ledger, passport }: Chat): Promise<void> {
  const { head } = await ctx.workspace.repository.head();
  if (!ledger || !head) return;
  const since = passport?.currentHead ? await ctx.workspace.repository.commitsSince(passport.currentHead) : null;
  const draft = { type: "commit" as const, head, subject: since?.commits[0]?.subject };
  await write(ctx, { name: "commit", ledger, key: head }, (writer) => writer.add(ledger, draft, writer.id));
}

async function respond(chat: Chat, happening: Happening): Promise<Advice> {
  const { ctx } = chat;
  switch (happening.type) {
    case "start":
      return (await import("./start.ts")).onStart(chat, happening.source);
    case "read":
    case "before-edit":
      return (await import("./touch.ts")).onTouch(chat, happening.paths, happening.type === "before-edit");
    case "after-edit":
      return (await import("./edit.ts")).afterEdit(chat, happening.paths);
    case "before-command":
      await (await import("./commands.ts")).beforeCommand(chat, happening);
      return {};
    case "after-command":
      if (MOVES_TASK.test(happening.command)) await chat.update(() => undefined);
      await (await import("./commands.ts")).afterCommand(chat, happening);
      return {};
    case "stop":
      return (await import("./stop.ts")).onStop(chat, happening);
    case "commit":
      await recordCommit(chat);
      return {};
    case "todos":
      await chat.update((trail) => noteTodos(ctx, trail, happening.todos));
      return {};
    case "skipped":
      await chat.update((trail) => noteSkipped(trail, happening.what));
      return {};
    case "request":
      await chat.update((trail) => {
        trail.sentBack = false;
        const before = trail.requests;
        noteRequests(ctx, trail, [{ text: happening.text, at: trail.at }]);
        // Two clients may fire the same hook.
        if (before.at(-1)?.text === trail.requests.at(-1)?.text || !happening.text.trim()) trail.requests = before;
      });
      return {};
  }
}

export async function observe(ctx: Context, { happening, timeLimitMs }: Input<"observe">): Promise<Advice> {
  if ("command" in happening && ONLY_LOOKS.test(happening.command)) return {};
  const begins = happening.type === "start" && (happening.source === "startup" || happening.source === "clear");
  const follow =
    begins || happening.type === "commit" || (happening.type === "after-command" && MOVES_TASK.test(happening.command));
  const advice = await respond(await openChat(ctx, { follow, timeLimitMs }), happening);
  const said = Object.entries(advice).filter(([, text]) => text);
  return Object.fromEntries(said.map(([kind, text]) => [kind, clip(text, MAX_REPLY)]));
}

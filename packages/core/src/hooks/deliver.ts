import { listSome } from "../base/text/list.ts";
import { clip, oneLine } from "../base/text/safe.ts";
import type { Input } from "../model/inputs/all.ts";
import { ageOf } from "../work/chats/ledger/read.ts";
import type { Advice } from "./advice.ts";
import type { Chat } from "./chat.ts";

/** Some clients count a reply's characters, and some its bytes. */
export const MAX_REPLY = 9500;
/** Advice that waited longer is about files that have moved on. */
const MAX_WAIT_MS = 3_600_000;

export const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

function fitted(text: string): string {
  const bytes = bytesOf(text);
  return bytes <= MAX_REPLY ? text : fitted(clip(text, Math.floor((text.length * MAX_REPLY) / bytes) - 2));
}

/** Says, once, which of the files that this chat works on another chat has changed. */
export async function othersEdits(chat: Chat): Promise<string> {
  const { ctx, summary, memory, others, agent = "" } = chat;
  const mine = new Set([...summary.edits.map(({ path }) => path), ...(memory.met[agent]?.paths ?? [])]);
  const news = others.flatMap(({ client, id, edits }) => {
    const changed = edits.filter(({ path, at }) => at > (memory.noticedAt ?? at) && mine.has(path));
    return changed.length > 0 ? { client, id, changed } : [];
  });
  if (news.length === 0) return "";
  const latest = news.flatMap(({ changed }) => changed.map(({ at }) => at)).sort();
  await chat.update((writer) => Object.assign(writer.memory, { noticedAt: latest.at(-1) }));
  const told = news.map(({ client, changed }) => {
    const paths = changed.map(({ path }) => path);
    return `Agentpack: another chat (${oneLine(client, 20)}) has changed ${listSome(paths, 5)}. Read the change before you edit there.`;
  });
  return ctx.redact(told.join("\n"));
}

/** The advice to give now. What this reply cannot carry waits for the chat's next one that can. */
export async function deliverable(
  chat: Chat,
  advice: Advice,
  { carries, collects }: Input<"observe">,
): Promise<Advice> {
  const can = (kind: keyof Advice) => carries?.includes(kind) ?? true;
  if (advice.deny && can("deny")) return { deny: fitted(advice.deny) };
  const now: Advice = {};
  for (const kind of ["context", "sendBack"] as const) {
    const fresh = advice[kind] ? fitted(advice[kind]) : "";
    const pieces = fresh && can(kind) ? [fresh] : [];
    if (fresh && !can(kind) && collects !== undefined) {
      const piece = { kind, text: fresh, at: chat.ctx.now().toISOString() };
      await chat.update(({ memory }) => Object.assign(memory, { held: [...(memory.held ?? []), piece].slice(-20) }));
    } else if (can(kind) && collects && chat.memory.held?.some((piece) => piece.kind === kind)) {
      await chat.update(({ memory }) => {
        memory.held = memory.held?.filter((piece) => {
          if (piece.kind !== kind || bytesOf([...pieces, piece.text].join("\n\n")) > MAX_REPLY) return true;
          if (ageOf(chat.ctx, piece.at) < MAX_WAIT_MS && !pieces.includes(piece.text)) pieces.push(piece.text);
          return false;
        });
      });
    }
    if (pieces.length > 0) now[kind] = pieces.join("\n\n");
  }
  return now;
}

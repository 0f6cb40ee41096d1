import { oneLine } from "../../base/text/safe.ts";
import { ago } from "../../base/text/time.ts";
import type { Context } from "../../ledger/context.ts";
import type { Task } from "../../model/folds/task.ts";
import { ageOf, ownChatId } from "../../work/chats/ledger/read.ts";
import type { ChatSummary } from "../../work/chats/ledger/summary.ts";
import type { PackedSection } from "../packer.ts";
import { estimateTokens } from "../tokens.ts";
import { inFlightPieces } from "./in-flight.ts";
import { type Piece, type Present, turnPieces } from "./pieces.ts";
import { readStory, type Story } from "./read.ts";
import { turnsOf } from "./turns.ts";

/** Lays a story out in `room` tokens. */
export type StoryLayout = (room: number, cost: (line: string) => number) => PackedSection;

const MAX_TURNS = 400;

function remembered({ forms }: Piece): Piece {
  return {
    forms: forms.map(({ rank, text }) => {
      let made: string | undefined;
      const once = () => {
        made ??= text();
        return made;
      };
      return { rank, text: once };
    }),
  };
}

/** Grows the pieces, the best form first, while there is room. Gives the text of each that is there. */
function grow(pieces: Piece[], room: number, cost: (line: string) => number): Map<Piece, string> {
  const chosen = new Map<Piece, string>();
  const offers = pieces
    .flatMap((piece) => piece.forms.map((form) => ({ piece, ...form })))
    .sort((a, b) => a.rank - b.rank);
  const refused = new Set<Piece>();
  let left = room;
  for (const { piece, text } of offers) {
    if (left < 8) break;
    if (refused.has(piece)) continue;
    const before = chosen.get(piece);
    const price = cost(text()) - (before ? cost(before) : 0);
    if (price > left) {
      refused.add(piece);
      continue;
    }
    chosen.set(piece, text());
    left -= price;
  }
  return chosen;
}

/** Null for a story with nothing to tell. */
export function storyLayout(
  ctx: Context,
  story: Story,
  files: Pick<Present, "changed" | "uncommitted" | "removed">,
): StoryLayout | null {
  const all = turnsOf(story.entries);
  const turns = all.filter((_, at) => at === 0 || at > all.length - MAX_TURNS);
  const reader = ctx.chat === undefined ? undefined : ownChatId(ctx);
  const present = { ...files, reader, busy: new Set(story.busy.map(({ id }) => id)) };
  const name = ({ id, client, at, foreign }: ChatSummary) =>
    `${id === reader ? "this chat" : `${oneLine(client, 20)}, ${present.busy.has(id) ? "at work now" : ago(ageOf(ctx, at))}`}${foreign ? ", from another machine" : ""}`;
  const groups = turnPieces(turns, present).map((pieces) => pieces.map(remembered));
  const closing = inFlightPieces(turns, present).map(remembered);
  const pieces = [...groups.flat(), ...closing];
  if (pieces.length === 0) return null;
  const chats = [...new Set(turns.map(({ chat }) => chat))];
  const heading = `## ${chats.length > 1 ? "Chats" : "Chat"} so far (${chats.length > 1 ? "" : `${chats.map(name)}; `}unverified; later words outrank earlier ones)`;
  const section = {
    name: "chat",
    heading,
    weight: 0,
    count: pieces.length,
    item: () => null,
    noun: "chat line",
    command: "resume --preset deep",
  };
  const divider = (chat: ChatSummary) => `In ${chat.id === reader ? "" : "a chat with "}${name(chat)}:`;

  return (room, cost) => {
    const dividers = chats.length > 1 ? chats.reduce((sum, chat) => sum + cost(divider(chat)), 0) : 0;
    const chosen = grow(pieces, room - cost(`\n${heading}`) - dividers, cost);
    const shown = (some: Piece[]) => some.flatMap((piece) => chosen.get(piece) ?? []);
    const lines: string[] = [];
    let speaker: ChatSummary | undefined;
    for (const [at, { chat }] of turns.entries()) {
      const told = shown(groups[at] ?? []);
      if (told.length > 0 && chats.length > 1 && chat !== speaker) lines.push(divider(chat));
      if (told.length > 0) speaker = chat;
      lines.push(...told);
    }
    lines.push(...shown(closing));
    const isCut = (piece: Piece) => chosen.has(piece) && chosen.get(piece) !== piece.forms.at(-1)?.text();
    return {
      section,
      lines,
      tokens: lines.reduce((sum, line) => sum + cost(line), lines.length > 0 ? cost(`\n${heading}`) : 0),
      shortened: 0,
      omitted:
        pieces.filter((piece) => !chosen.has(piece) || isCut(piece)).length + all.length - turns.length + story.unread,
    };
  };
}

/** The story without a look at the files. */
export async function storyAlone(
  ctx: Context,
  task: Task | null,
  about: string | undefined,
  room: number,
): Promise<string> {
  const layOut = storyLayout(ctx, await readStory(ctx, task, about), { changed: null, uncommitted: null });
  const packed = layOut?.(room, (line) => estimateTokens(`${line}\n`));
  return packed ? [packed.section.heading, ...packed.lines].join("\n") : "";
}

import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { chatStore, readIndex } from "./ledger/read.ts";
import type { ChatSummary } from "./ledger/summary.ts";
import { readTurns, type Span } from "./turns.ts";

// An index is plain ASCII lines, which a cold process reads and scans sooner than it could parse any structure. Its
// first line lists each chat with the length of its part. It only points into the ledgers, and can always be lost.

const NAMES = ["words", "edits"] as const;
const pathOf = (name: string): string => `cache/turn-${name}.txt`;
/** Fewer new entries than this are quicker to read again than to save. */
const WORTH_SAVING = 300;

export interface TurnIndex {
  name: (typeof NAMES)[number];
  /** Raise it whenever `rowsOf` changes. */
  version: number;
  /** Whole lines. */
  rowsOf(span: Span): string;
}

/** Text as it stands in an index: ASCII, with no white space. */
export const packed = (text: string): string =>
  text.replace(/[^!-$&-~]/g, (char) => `%${char.charCodeAt(0).toString(36).padStart(4, "0")}`);

export const unpacked = (text: string): string =>
  text.replace(/%(.{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 36)));

const stampOf = ({ forgotten }: ChatSummary, seq: number): string =>
  forgotten ? `${seq} ${forgotten.until} ${forgotten.hashes.length}` : `${seq}`;

type Parts = Map<string, { stamp: string; rows: string }>;

function parse(text: string, version: number): Parts {
  const parts: Parts = new Map();
  let at = text.indexOf("\n") + 1;
  try {
    const [saved, list] = JSON.parse(text.slice(0, at));
    for (const [chat, stamp, length] of list) {
      parts.set(chat, { stamp, rows: text.slice(at, at + length) });
      at += length;
    }
    // A crash leaves a file short or zero-filled.
    if (saved === version && at === text.length && !text.includes("\0")) return parts;
  } catch {}
  return new Map();
}

async function save(ctx: Context, { name, version }: TurnIndex, parts: Parts): Promise<void> {
  await chatStore(ctx).transact(async (transaction) => {
    // What was forgotten while it was read must not be written back.
    const now = await readIndex(ctx);
    const kept = now.flatMap((chat) => {
      const part = parts.get(chat.id);
      return part?.stamp === stampOf(chat, chat.seq) ? { id: chat.id, ...part } : [];
    });
    const header = JSON.stringify([version, kept.map(({ id, stamp, rows }) => [id, stamp, rows.length])]);
    await transaction.writeView(pathOf(name), [header, "\n", ...kept.map(({ rows }) => rows)].join(""));
  });
}

/** Each chat's rows, as its ledger is now. */
export async function readRows(
  ctx: Context,
  index: TurnIndex,
  chats: Map<string, ChatSummary>,
): Promise<{ chat: string; rows: string }[]> {
  if (chats.size === 0) return [];
  const parts = parse((await chatStore(ctx).readView(pathOf(index.name))) ?? "", index.version);
  let work = 0;
  for (const chat of chats.values()) {
    const known = parts.get(chat.id)?.stamp;
    if (known === stampOf(chat, chat.seq)) continue;
    const { spans, seq } = await readTurns(ctx, chat, chats);
    parts.set(chat.id, { stamp: stampOf(chat, seq), rows: spans.map(index.rowsOf).join("") });
    work += 10 + seq - Number.parseInt(known ?? "0", 10);
  }
  if (work >= WORTH_SAVING) {
    await save(ctx, index, parts).catch((error) => {
      if (!(error instanceof AgentpackError)) throw error;
    });
  }
  return [...chats.keys()].map((chat) => ({ chat, rows: parts.get(chat)?.rows ?? "" }));
}

/** For when text has been taken out of a ledger. */
export async function dropTurnIndexes(ctx: Context): Promise<void> {
  const chats = chatStore(ctx);
  if ((await chats.list()).length === 0) return;
  await chats.transact(async (transaction) => {
    for (const name of NAMES) if (await chats.readView(pathOf(name))) await transaction.writeView(pathOf(name), "");
  });
}

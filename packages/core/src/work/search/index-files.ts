import type { Context } from "../../ledger/context.ts";
import { checksum } from "../../ledger/stamp.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { fromGaps, type Unsaved, withUnsaved } from "./postings.ts";

/** How far the index has read a ledger. */
export interface Progress {
  id: LedgerId;
  cursor?: string;
  revision?: string | null;
  last?: { seq: number; id: string };
}

/** One entry for each record, by its number. Columns of numbers parse several times faster than rows of objects. */
export interface Table {
  ledgers: Progress[];
  /** Places in `ledgers` and in `SEARCHED_TYPES`. */
  ledger: number[];
  type: number[];
  /** In halves of a term. Zero for a record that no longer stands. */
  length: number[];
  time: number[];
  /** Hashes of the id, of the subject (zero for none), and of the event's JSON. */
  id: number[];
  subject: number[];
  check: number[];
}

export interface Index {
  table: Table;
  /** The saved file, with a line for each term. Only a query's own lines are parsed. */
  text: string;
  /** The postings of the records that came later. */
  postings: Map<string, Unsaved>;
  /** How many of the records are in the saved pages, and the JSON of the rest. */
  saved: number;
  events: string[];
  /** The saved page that was read last. */
  open?: { page: number; lines: string[] };
}

/** The saved files are not as they were written, or cannot take in what is new. */
export class OutOfDate extends Error {}

/** Raise it whenever terms, fields, subjects or this layout change. */
const VERSION = 3;
const INDEX = "cache/search/index.json";
const START = `[${VERSION},\n`;
const PAGE_SIZE = 128;
const pagePath = (page: number): string => `cache/search/records-${page}.json`;

export const hashOf = (text: string): number => Number.parseInt(checksum(text).slice(3), 16);

/** Terms are saved as these: a secret that was folded and split would escape `secrets redact`. */
export const shortHashOf = (text: string): number => Number.parseInt(checksum(text).slice(8), 16) | 0;

export const emptyIndex = (): Index => ({
  table: { ledgers: [], ledger: [], type: [], length: [], time: [], id: [], subject: [], check: [] },
  text: "",
  saved: 0,
  postings: new Map(),
  events: [],
});

function parse<Value>(json: string): Value {
  try {
    return JSON.parse(json);
  } catch {
    throw new OutOfDate();
  }
}

const readCache = (ctx: Context, path: string): Promise<string | null> => ctx.store.readFile(path).catch(() => null);

/** The line that starts at `from`, without its comma. */
const lineAt = (text: string, from: number): string => text.slice(from, text.indexOf("\n", from) - 1);

export async function readIndex(ctx: Context): Promise<Index> {
  const text = await readCache(ctx, INDEX);
  if (text === null) return emptyIndex();
  // A crash leaves a file short or zero-filled. A checksum of it all would take longer than the search.
  const end = text.lastIndexOf("\n") + 1;
  if (!text.startsWith(START) || text.slice(end) !== `${end}]` || text.includes("\0")) throw new OutOfDate();
  const table = parse<Table>(lineAt(text, START.length));
  return { ...emptyIndex(), table, text, saved: table.id.length };
}

export function postingsOf({ text, postings }: Index, term: string): number[] {
  const start = `\n[${shortHashOf(term)},`;
  const at = text.indexOf(start);
  const saved = at < 0 ? undefined : lineAt(text, at + start.length).slice(0, -1);
  const unsaved = postings.get(term);
  return fromGaps(parse(`[${unsaved ? withUnsaved(saved, unsaved) : (saved ?? "")}]`));
}

/** A record's event as JSON. Pages are written apart from the index, so each line is checked against it. */
export async function storedEvent(ctx: Context, index: Index, record: number): Promise<string> {
  const unsaved = index.events[record - index.saved];
  if (unsaved !== undefined) return unsaved;
  const page = Math.floor(record / PAGE_SIZE);
  if (index.open?.page !== page) {
    index.open = { page, lines: ((await readCache(ctx, pagePath(page))) ?? "").slice(1, -1).split(",\n") };
  }
  const line = index.open.lines[record % PAGE_SIZE];
  if (line === undefined || shortHashOf(line) !== index.table.check[record]) throw new OutOfDate();
  return line;
}

async function savePage(ctx: Context, index: Index, page: number): Promise<string> {
  const lines: string[] = [];
  const end = Math.min(index.table.id.length, (page + 1) * PAGE_SIZE);
  for (let record = page * PAGE_SIZE; record < end; record++) lines.push(await storedEvent(ctx, index, record));
  const text = `[${lines.join(",\n")}]`;
  await ctx.store.writeView(pagePath(page), text);
  return text;
}

/** Saves the full pages, and lets go of their records. False if the store did not keep one, as when it is read-only. */
export async function shedPages(ctx: Context, index: Index): Promise<boolean> {
  for (let page = Math.floor(index.saved / PAGE_SIZE); (page + 1) * PAGE_SIZE <= index.table.id.length; page++) {
    if ((await savePage(ctx, index, page)) !== (await readCache(ctx, pagePath(page)))) return false;
    index.open = undefined;
    index.events.splice(0, (page + 1) * PAGE_SIZE - index.saved);
    index.saved = (page + 1) * PAGE_SIZE;
  }
  return true;
}

async function savePages(ctx: Context, index: Index): Promise<void> {
  let page = Math.floor(index.saved / PAGE_SIZE);
  for (; page * PAGE_SIZE < index.table.id.length; page++) await savePage(ctx, index, page);
  // What was taken out of a ledger must not live on in the pages of a larger index.
  for (; await readCache(ctx, pagePath(page)); page++) await ctx.store.writeView(pagePath(page), "");
}

export async function saveIndex(ctx: Context, index: Index): Promise<void> {
  await savePages(ctx, index);
  const terms = new Map<number, string>();
  for (const line of index.text.split("\n").slice(2, -1)) {
    const comma = line.indexOf(",");
    terms.set(Number(line.slice(1, comma)), line.slice(comma + 1, -2));
  }
  for (const [term, unsaved] of index.postings) {
    const key = shortHashOf(term);
    terms.set(key, withUnsaved(terms.get(key), unsaved));
  }
  // Joined once, because each copy of a large index adds to the peak.
  const parts = [START, JSON.stringify(index.table), ",\n"];
  for (const [key, postings] of terms) parts.push(`[${key},`, postings, "],\n");
  parts.push(`${parts.reduce((length, part) => length + part.length, 0)}]`);
  await ctx.store.writeView(INDEX, parts.join(""));
}

import type { Context } from "../context.ts";
import { checksum } from "../ledger/stamp.ts";
import type { LedgerId } from "../ports/store.ts";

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
  /** How many of the records are in the saved files. */
  saved: number;
  /** The postings and the JSON of the later ones. */
  postings: Map<string, number[]>;
  events: string[];
  pages: Map<number, string[]>;
}

/** The saved files are not as they were written, or cannot take in what is new. */
export class OutOfDate extends Error {}

/** Raise it whenever terms, fields, subjects or this layout change. */
const VERSION = 2;
const INDEX = "cache/search/index.json";
const START = `[${VERSION},\n`;
const PAGE_SIZE = 128;
const pagePath = (page: number): string => `cache/search/records-${page}.json`;

/** A posting is a record's number times this, plus the term's count there. */
export const COUNTS = 32;

export const hashOf = (text: string): number => Number.parseInt(checksum(text).slice(3), 16);

/** Terms are saved as these: a secret that was folded and split would escape `secrets redact`. */
export const shortHashOf = (text: string): number => Number.parseInt(checksum(text).slice(8), 16) | 0;

export const emptyIndex = (): Index => ({
  table: { ledgers: [], ledger: [], type: [], length: [], time: [], id: [], subject: [], check: [] },
  text: "",
  saved: 0,
  postings: new Map(),
  events: [],
  pages: new Map(),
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
  const at = text.indexOf(`\n[${shortHashOf(term)},`);
  const saved = at < 0 ? [] : parse<number[]>(lineAt(text, at + 1)).slice(1);
  return saved.concat(postings.get(term) ?? []);
}

/** A record's event as JSON. Pages are written apart from the index, so each line is checked against it. */
export async function storedEvent(ctx: Context, index: Index, record: number): Promise<string> {
  const unsaved = index.events[record - index.saved];
  if (unsaved !== undefined) return unsaved;
  const page = Math.floor(record / PAGE_SIZE);
  const lines = index.pages.get(page) ?? ((await readCache(ctx, pagePath(page))) ?? "").slice(1, -1).split(",\n");
  index.pages.set(page, lines);
  const line = lines[record % PAGE_SIZE];
  if (line === undefined || shortHashOf(line) !== index.table.check[record]) throw new OutOfDate();
  return line;
}

async function savePages(ctx: Context, index: Index): Promise<void> {
  const count = index.table.id.length;
  let page = Math.floor(index.saved / PAGE_SIZE);
  for (; page * PAGE_SIZE < count; page++) {
    const lines: string[] = [];
    const end = Math.min(count, (page + 1) * PAGE_SIZE);
    for (let record = page * PAGE_SIZE; record < end; record++) lines.push(await storedEvent(ctx, index, record));
    await ctx.store.writeView(pagePath(page), `[${lines.join(",\n")}]`);
  }
  // What was taken out of a ledger must not live on in the pages of a larger index.
  for (; await readCache(ctx, pagePath(page)); page++) await ctx.store.writeView(pagePath(page), "");
}

export async function saveIndex(ctx: Context, index: Index): Promise<void> {
  await savePages(ctx, index);
  const terms = new Map<number, string>();
  for (const line of index.text.split("\n").slice(2, -1)) {
    terms.set(Number(line.slice(1, line.indexOf(","))), line.slice(1, -2));
  }
  for (const [term, postings] of index.postings) {
    const key = shortHashOf(term);
    terms.set(key, `${terms.get(key) ?? key},${postings.join(",")}`);
  }
  const lines = [...terms.values()].map((line) => `[${line}],\n`);
  const text = `${START}${JSON.stringify(index.table)},\n${lines.join("")}`;
  await ctx.store.writeView(INDEX, `${text}${text.length}]`);
}

import type { Context } from "../../ledger/context.ts";
import type { Entry } from "../../model/chat-entries.ts";
import type { ChatSummary } from "../chats/ledger/summary.ts";
import { packed, readRows, type TurnIndex, unpacked } from "../chats/turn-index.ts";
import { readableChats, type Span, turnReader } from "../chats/turns.ts";
import { type Hit, rounded } from "./hits.ts";
import { queryTerms, termsOf } from "./terms.ts";

/** Of a pasted log or a long answer, this much of each end is searched. */
const ENDS = 2000;
/** A word this long also matches the start of a longer one, and with one more letter any part. */
const MIN_PARTIAL = 3;

function wordsOf(entry: Entry): string[] {
  if (entry.type === "answers") return entry.answers.flatMap(({ question, answer }) => [question, answer]);
  if (entry.type === "edit") return entry.names ?? [];
  return entry.type === "plan" || entry.type === "effect" ? [entry.text] : [];
}

/** The request, and then all else that is searched. */
function textsOf({ turn, entries }: Span): string[] {
  const ends = (text: string) => (text.length > 2 * ENDS ? `${text.slice(0, ENDS)}\n${text.slice(-ENDS)}` : text);
  const checks = turn.checks.flatMap(({ command, outcome, result }) => (outcome === "failed" ? [command, result] : []));
  return [turn.request ?? "", turn.account ?? "", ...entries.flatMap(wordsOf), ...turn.files, ...checks].map(ends);
}

/** A row is the request's terms, a bar, the other terms, a tab and the turn's id. */
const WORDS: TurnIndex = {
  name: "words",
  version: 1,
  rowsOf(span) {
    const [request = "", ...rest] = textsOf(span);
    const asked = new Set(termsOf(request));
    const others = new Set(termsOf(rest.join("\n")).filter((term) => !asked.has(term)));
    return ` ${[...asked, "|", ...others].map(packed).join(" ")} \t${packed(span.turn.id)}\n`;
  },
};

interface Row {
  chat: string;
  id: string;
  length: number;
  /** For each term of the query, how well the row matches it. */
  weights: number[];
}

/** A whole word counts 1, and twice that in the request. A part of one counts half. */
function scan(rows: string, chat: string, terms: string[], found: Row[]): void {
  const byEnd = new Map<number, Row>();
  for (const [at, term] of terms.entries()) {
    for (let hit = rows.indexOf(term); hit >= 0; hit = rows.indexOf(term, hit + term.length)) {
      const starts = rows[hit - 1] === " ";
      const whole = starts && rows[hit + term.length] === " ";
      if (!whole && (term.length < MIN_PARTIAL + (starts ? 0 : 1) || /^(?:\d+|%.{4})$/.test(term))) continue;
      const end = rows.indexOf("\n", hit);
      const tab = rows.lastIndexOf("\t", end);
      if (hit > tab) continue;
      const bar = rows.indexOf("|", hit);
      let row = byEnd.get(end);
      if (!row) {
        row = { chat, id: rows.slice(tab + 1, end), length: end - rows.lastIndexOf("\n", hit), weights: [] };
        byEnd.set(end, row);
        found.push(row);
      }
      row.weights[at] = Math.max(row.weights[at] ?? 0, (whole ? 1 : 0.5) * (bar >= 0 && bar < end ? 2 : 1));
      // Nothing later in the row can count for more.
      if (whole) hit = tab - term.length;
    }
  }
}

/** The text around the first of the terms, where the request does not show why the turn was found. */
function excerpt(span: Span, terms: string[]): string {
  const [request = "", ...rest] = textsOf(span);
  const holds = (text: string) => termsOf(text).some((held) => terms.some((term) => held.includes(term)));
  const shown = request.slice(0, 200);
  const line = holds(shown)
    ? undefined
    : [request.slice(200), ...rest].flatMap((text) => text.split(/\n|(?<=\.) /)).find(holds);
  return line ? `${shown} … ${line}` : request || (span.turn.account ?? "");
}

/** The turns that match, best first, scored by BM25 among turns. */
export async function findTurns(ctx: Context, query: string, limit: number, explain?: boolean): Promise<Hit[]> {
  const [terms, chats] = [queryTerms(query), await readableChats(ctx)];
  const found: Row[] = [];
  let [count, size] = [0, 0];
  // The newest chats come first, and so win among equals.
  for (const { chat, rows } of (await readRows(ctx, WORDS, chats)).reverse()) {
    scan(rows, chat, terms.map(packed), found);
    for (let at = rows.indexOf("\n"); at >= 0; at = rows.indexOf("\n", at + 1)) count++;
    size += rows.length;
  }
  const holders = terms.map((_, at) => found.reduce((sum, { weights }) => sum + (weights[at] ? 1 : 0), 0) || 1);
  const idfs = holders.map((held) => Math.log(1 + (count - held + 0.5) / (held + 0.5)));
  const gain = ({ weights, length }: Row, at: number, weight = weights[at] ?? 0) =>
    ((idfs[at] as number) * weight * 2.2) / (weight + 0.3 + (0.9 * length * count) / size);
  const scores = Float64Array.from(found, (row) => idfs.reduce((sum, _, at) => sum + gain(row, at), 0));
  const least = scores.toSorted().at(-limit) ?? 0;
  const best = found.flatMap((row, at) => ((scores[at] ?? 0) >= least ? { row, score: scores[at] ?? 0 } : []));
  const top = best.sort((a, b) => b.score - a.score).slice(0, limit);
  const read = turnReader(ctx, chats, { turns: new Set(top.map(({ row }) => unpacked(row.id))) });
  const hits: Hit[] = [];
  for (const { row, score } of top) {
    const span = (await read(row.chat)).find(({ turn }) => turn.id === unpacked(row.id));
    if (!span) continue;
    const { id, task, at: ts, chat, client, files } = span.turn;
    const hit: Hit = { id, type: "turn", task, ts, text: excerpt(span, terms), score: rounded(score), chat, client };
    const parts = terms.flatMap((term, at) =>
      row.weights[at] ? { term, idf: rounded(idfs[at] ?? 0), score: rounded(gain(row, at)), fields: [] } : [],
    );
    const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
    const explanation = { coverage: rounded(sum(idfs.filter((_, at) => row.weights[at])) / sum(idfs)), terms: parts };
    hits.push({ ...hit, ...(files.length > 0 && { files }), ...(explain && { explanation }) });
  }
  return hits;
}

/** For each chat, its first two turns whose ids start with `prefix`. */
export async function turnsWithId(ctx: Context, chats: Map<string, ChatSummary>, prefix: string) {
  const needle = `\t${packed(prefix)}`;
  return (await readRows(ctx, WORDS, chats)).flatMap(({ chat, rows }) =>
    rows
      .split(needle, 3)
      .slice(1)
      .map((rest) => ({ chat, id: prefix + unpacked(rest.slice(0, rest.indexOf("\n"))) })),
  );
}

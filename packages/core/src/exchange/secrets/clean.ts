import { OURS } from "../../base/redaction/fields.ts";
import type { SecretKind } from "../../base/redaction/redactor.ts";
import { MARKER } from "../../base/redaction/span.ts";
import { tryJson } from "../../base/text/json.ts";
import { eventProblem } from "../../model/events/all.ts";
import type { StoredText } from "../../model/ports/store.ts";
import { type Cleaned, cleanJson, cleanWith, type JsonPlace, type Path, type Rules } from "./json.ts";

interface Hit {
  line: number;
  field: string | null;
  kind: SecretKind;
}

interface Job {
  rules: Rules;
  hits: Hit[];
  place?: JsonPlace;
}

const LINKS = new Set([...OURS, "checkpointId", "worktree", "evidence", "lastEvent", "cursor", "added"]);
/** Times, task ids and the paths of attachments, whichever field holds them. */
const MADE_HERE =
  /^(?:\d{4}-\d\d-\d\dT[\d:.-]+Z|task_\d{8}_[\w-]+|(?:tasks\/task_[^/]+\/)?(?:evidence|checkpoints)\/[\w./-]+)$/;
const MAX_PASSES = 6;

/** Gives the line of each offset. They must come in rising order. */
function lineCounter(text: string, first: number): (offset: number) => number {
  let line = first;
  let next = text.indexOf("\n");
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
}

function notePlain({ rules, hits }: Job, text: string, first: number): void {
  const lineAt = lineCounter(text, first);
  for (const { start, kind } of rules.all.locate(text)) hits.push({ line: lineAt(start), field: null, kind });
}

/** A value in one of our own files. What links records is out of reach of the settings, as it is when it is written. */
function cleanValue(rules: Rules, text: string, path: Path): Cleaned {
  const name = path.findLast((step) => typeof step === "string");
  if (MADE_HERE.test(text) || (name === "id" && path.length === 1)) return { text, kinds: [] };
  if (name === "text" && path[0] === "files" && typeof tryJson(text) === "object") {
    // A change that waits in a spool or the journal holds whole files.
    const job: Job = { rules, hits: [] };
    return { text: cleanRecord(job, text, 1), kinds: [...new Set(job.hits.map(({ kind }) => kind))] };
  }
  // A restore's journal and a sealed cache hold their hashes in bare lists.
  const isHash = (name === undefined || name === "written") && /^[\da-f. ]+$/.test(text);
  return cleanWith(isHash || LINKS.has(name ?? "") ? rules.builtIn : rules.all, text);
}

function cleanRecord({ rules, hits, place }: Job, json: string, first: number, value = cleanValue): string {
  const lineAt = lineCounter(json, first);
  return cleanJson(json, {
    rules,
    place,
    value: (text, path) => value(rules, text, path),
    found: (at, path, kind) => hits.push({ line: lineAt(at), field: path.join(".") || null, kind }),
  });
}

/** A field that must be one of a few words is left alone, even if a pattern fits it: the event would be lost. */
function cleanEvent(job: Job, line: string, number: number, event: object): string {
  const breaks = (path: Path, text: string): boolean => {
    const copy = structuredClone({ id: "", seq: 0, ts: "", ...event });
    if (eventProblem(copy)) return false;
    const holder = path.slice(0, -1).reduce<unknown>((value, step) => Reflect.get(Object(value), step), copy);
    Reflect.set(Object(holder), path.at(-1) ?? "", text);
    return eventProblem(copy) !== null;
  };
  return cleanRecord(job, line, number, (rules, text, path) => {
    const clean = cleanValue(rules, text, path);
    return clean.text !== text && breaks(path, clean.text) ? { text, kinds: [] } : clean;
  });
}

/** Lines that are no JSON are taken together, since a key may span them. Their number must not change. */
function cleanDamaged(job: Job, lines: string[], first: number): string {
  let text = lines.map((line, i) => cleanRecord(job, line, first + i)).join("\n");
  notePlain(job, text, first);
  for (let passes = 0; passes < MAX_PASSES; passes++) {
    const spans = job.rules.all.locate(text);
    if (spans.length === 0) break;
    let next = "";
    let done = 0;
    for (const { start, end } of spans) {
      if (start >= done) next += text.slice(done, start) + MARKER;
      next += text.slice(Math.max(start, done), end).replace(/[^\r\n]/g, "");
      done = Math.max(done, end);
    }
    text = next + text.slice(done);
  }
  return text;
}

function cleanLedger(job: Job, text: string): string {
  const result: string[] = [];
  const lines = text.split("\n");
  let damaged: string[] = [];
  const flush = (end: number) => {
    if (damaged.length > 0) result.push(cleanDamaged(job, damaged, end - damaged.length + 1));
    damaged = [];
  };
  for (const [i, line] of lines.entries()) {
    const event = tryJson(line.trim());
    if (typeof event === "object" && event !== null) {
      flush(i);
      result.push(cleanEvent(job, line, i + 1, event));
    } else damaged.push(line);
  }
  flush(lines.length);
  return result.join("\n");
}

function cleanFile(job: Job, { path, role, text }: StoredText): string {
  if (role === "ledger") return cleanLedger(job, text);
  if (job.place) return cleanRecord(job, text, 1);
  const isJson = (candidate: string) => typeof tryJson(candidate.trim()) === "object";
  const isOutput = /(?:^|\/)evidence\//.test(path);
  if (!isOutput && isJson(text)) return cleanRecord(job, text, 1);
  const clean = job.rules.all.redact(text);
  if (clean === text) return text;
  if (isJson(text) && !isJson(clean)) return cleanRecord(job, text, 1, ({ all }, value) => cleanWith(all, value));
  notePlain(job, text, 1);
  return clean;
}

/** A stored text without its secrets, and where they were. A part of a JSON file needs the `place` where it starts. */
export function cleanStored(rules: Rules, file: StoredText, place?: JsonPlace): { text: string; hits: Hit[] } {
  const job: Job = { rules, hits: [], place };
  const text = cleanFile(job, file);
  const distinct = new Map(job.hits.map((hit) => [JSON.stringify(hit), hit]));
  return { text, hits: [...distinct.values()].sort((a, b) => a.line - b.line) };
}

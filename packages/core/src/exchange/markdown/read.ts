import { withoutComments } from "../../base/text/comments.ts";
import { LABEL_LEVEL } from "../../base/text/markdown.ts";
import { piecesOf } from "../../base/text/pieces.ts";
import { takeExported } from "./exported.ts";
import { addNote, emptyHandoff, type Handoff, type Said } from "./handoff.ts";
import { partsOf, sectionsOf } from "./sections.ts";
import { readWritten } from "./written.ts";

/** A UTF-16 unit takes three bytes at most, so this many always fit a 64 KiB field. */
const MAX_FIELD = 21_000;
const MAX_LIST = 100;
const MAX_STEP = 8000;

const pieces = (text: string): string[] => piecesOf(text, MAX_FIELD);

function fitRecord(record: Said): Said[] {
  const reason = "reason" in record ? record.reason : undefined;
  if (record.text.length <= MAX_FIELD && (reason?.length ?? 0) <= MAX_FIELD) return [record];
  const [text = "", ...more] = pieces(record.text);
  const [why, ...moreWhy] = pieces(reason ?? "");
  const { printed, generated } = record;
  const notes = [...more, ...moreWhy].map((piece): Said => ({ type: "note", text: piece, printed, generated }));
  return [{ ...record, text, ...(why && { reason: why }) }, ...notes];
}

/** What a passport or a plan cannot hold goes on in notes. */
function fit(handoff: Handoff): Handoff {
  const start = (text: string) => {
    const [first = "", ...more] = pieces(text);
    for (const piece of more) addNote(handoff, piece);
    return first;
  };
  handoff.title &&= start(handoff.title);
  handoff.objective &&= start(handoff.objective);
  const names = { constraints: "constraints", writeScope: "write scope", nextActions: "next actions" };
  for (const field of Object.keys(names) as (keyof typeof names)[]) {
    const all = [...new Set(handoff[field])];
    if (all.length > MAX_LIST) addNote(handoff, `More ${names[field]}:\n${all.slice(MAX_LIST).join("\n")}`);
    handoff[field] = all.slice(0, MAX_LIST).map(start).filter(Boolean);
  }
  const steps = handoff.steps.map(({ text }) => text);
  if (steps.length > MAX_LIST || steps.join("").length > MAX_FIELD || steps.some(({ length }) => length > MAX_STEP)) {
    addNote(handoff, `Plan:\n${handoff.steps.map(({ text, status }) => `- ${text} (${status})`).join("\n")}`);
    handoff.steps = [];
  }
  return { ...handoff, records: handoff.records.flatMap(fitRecord) };
}

/** Reads an export, hand-written notes, or an export that someone added to. What has no place becomes a note. */
export function readHandoff(markdown: string): Handoff {
  const handoff = emptyHandoff();
  for (const part of partsOf(withoutComments(takeExported(handoff, markdown)).replace(/^\s*\n/, ""))) {
    const sections = sectionsOf(part);
    const [top, ...below] = sections.flatMap(({ heading }) => (heading && heading.level < LABEL_LEVEL ? heading : []));
    // A document made for a pull request, as `report` is, has its title on the second level.
    if (top?.level === 2 && below.length > 0 && below.every(({ level }) => level > 2) && !sections[1]?.topic)
      top.level = 1;
    for (const section of sections) readWritten(handoff, section, !handoff.exported && section === sections[1]);
  }
  return fit(handoff);
}

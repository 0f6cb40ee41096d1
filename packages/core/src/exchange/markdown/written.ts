import { isItem } from "../../base/text/markdown.ts";
import { tidyPattern } from "../../model/scope.ts";
import { CHECKBOX, stepFrom } from "../../work/plans/read/marks.ts";
import { printedCheck, writtenCheck } from "./checks.ts";
import { entriesOf, todosOf } from "./entries.ts";
import { addNote, type Handoff, looksLikePath, type Said } from "./handoff.ts";
import type { Section } from "./sections.ts";
import { handoffLabel, REMARK, type Topic, topicNamed } from "./topics.ts";

const TITLE_PREFIX =
  /^[^\p{L}\d]*(?:(?:session|agent|task|project) )?hand[ -]?(?:off|over)(?:\.md| notes?| document)?(?:\s*[:–—-]\s+|\W*$)/iu;
const NOTHING = /^\W*(?:none|n\/a|nothing|tbd)(?: yet)?\W*$/i;

/** From the plainest way to give a reason to the least plain. */
const BEFORE_REASON = [
  /(?:\s[-–—]|\n *[-*+]?|[.,;])? ?\(?[*_]{0,2}\b(?:why(?: it failed| not)?|reason|problem|result)[*_]{0,2}:[*_]{0,2}\s/i,
  /,? because /i,
  / (?:--?|[–—→]|->) /,
  /:[*_]{0,2} /,
  /\n/,
];

function deadEnd(entry: string): Said {
  for (const pattern of BEFORE_REASON) {
    const found = pattern.exec(entry);
    const [text, reason] = found ? [entry.slice(0, found.index), entry.slice(found.index + found[0].length)] : [];
    // An odd number of backticks means that the mark stands inside code.
    if (!text?.trim() || !reason?.trim() || text.split("`").length % 2 === 0) continue;
    return { type: "dead-end", text: text.trim().replace(/^\*\*([^*]+)(?:\*\*)?$/, "$1"), reason: reason.trim() };
  }
  return { type: "dead-end", text: entry };
}

function readTodos(handoff: Handoff, item: string, prefix: string): void {
  for (const { text, done } of todosOf(item)) {
    (done ? handoff.done : handoff.nextActions).push(prefix + text);
    if (done) addNote(handoff, `Done: ${prefix}${text}`);
  }
}

function readScope(handoff: Handoff, text: string): void {
  const paths = text.split(/[,;]\s+|\n/).map((piece) => piece.trim().replace(/^`(.*)`$/, "$1"));
  // "Scope" as often heads prose, which must not become a gate.
  if (paths.every(looksLikePath)) for (const path of paths) handoff.writeScope.push(tidyPattern(path));
  else addNote(handoff, `Scope: ${text}`);
}

/** Places one item, row or paragraph. `prefix` is the subheading that it stands under. */
function readEntry(handoff: Handoff, topic: Topic, entry: string, label: string, prefix = ""): void {
  const text = prefix + entry;
  if (NOTHING.test(entry)) addNote(handoff, `${label}: ${entry}`);
  else if (topic === "title" && !handoff.title && !/\n/.test(text) && text.length <= 200) handoff.title = text;
  else if (topic === "objective") handoff.objective = handoff.objective ? `${handoff.objective}\n${text}` : text;
  else if (topic === "constraints") handoff.constraints.push(text);
  else if (topic === "scope" && !prefix) readScope(handoff, text);
  else if (topic === "next" || (topic === "progress" && CHECKBOX.test(entry))) readTodos(handoff, entry, prefix);
  else if (topic === "plan" && !looksLikePath(entry.replaceAll("`", ""))) {
    const step = stepFrom(entry);
    handoff.steps.push({ ...step, text: prefix + step.text || entry });
  } else if (topic === "decisions") handoff.records.push({ type: "decision", text });
  else if (topic === "deadEnds") handoff.records.push(deadEnd(text));
  else if (topic === "sources") addNote(handoff, `Not checked against the file: ${text}`);
  else if (topic === "done")
    readTodos(handoff, /^\[ ?\]/.test(entry) ? entry : `[x] ${entry.replace(CHECKBOX, "")}`, prefix);
  else {
    const check = topic === "checks" || topic === "progress" ? (printedCheck(text) ?? writtenCheck(text)) : null;
    if (check) handoff.records.push(check);
    else addNote(handoff, /^\W*notes?\W*$/i.test(label) ? text : `${label}: ${entry}`);
  }
}

/** A section about nothing known is one note, apart from items that label themselves, and boxes under no heading. */
function readLoose(handoff: Handoff, { heading, blocks }: Section, first: boolean): void {
  const isTitle = first && heading !== undefined && heading.level <= 2 && heading.text.length <= 200;
  const named = isTitle ? heading.text.replace(TITLE_PREFIX, "").replace(/^task:\s+/i, "") : "";
  // A second-level heading is a title only where it calls itself one.
  const titled = isTitle && (heading.level === 1 || named !== heading.text) && !(handoff.title && named);
  if (titled && named) handoff.title = named;
  const kept = heading && !titled ? [heading.text] : [];
  for (const block of blocks) {
    const [line = "", ...nested] = block.text.split("\n");
    const label = isItem(block) && nested.length === 0 ? handoffLabel(line, false) : null;
    const topic = label?.rest && (!heading || titled) ? topicNamed(label.text) : undefined;
    if (topic && label?.rest) readEntry(handoff, topic, label.rest, label.text);
    else if (isItem(block) && CHECKBOX.test(line) && (!heading || titled)) readTodos(handoff, block.text, "");
    else kept.push(block.raw);
  }
  addNote(handoff, kept.join("\n"));
}

/** Reads one section as a person would write it. `first` is true under the document's first heading. */
export function readWritten(handoff: Handoff, section: Section, first: boolean): void {
  const { heading, topic, inherited, blocks } = section;
  if (!topic || !heading) {
    readLoose(handoff, section, first);
    return;
  }
  const label = heading.text.replace(/^\*\*|:?\*\*$|:$/g, "");
  const entries = entriesOf(section);
  const listed = entries.some(({ prose }) => !prose);
  if (inherited && (!listed || topic === "decisions" || topic === "deadEnds" || topic === "objective")) {
    readEntry(handoff, topic, [label, ...blocks.map(({ raw }) => raw)].join("\n"), "Notes");
    return;
  }
  // A heading such as "Do not touch" is half of what its items say.
  const forbids = topic === "constraints" && /^\W*(?:do not|don['’]t|never)|don['’]ts/i.test(label);
  const saysMore = REMARK.test(label) ? !/do not retry/.test(label) : !topicNamed(label) && label.split(" ").length > 3;
  if (!inherited && saysMore && !forbids) addNote(handoff, label);
  for (const { text, prose } of entries) {
    // Prose beside a list introduces it, and is not one more of its kind.
    if (prose && listed && topic !== "objective") addNote(handoff, `${label}: ${text}`);
    else readEntry(handoff, topic, text, label, inherited || forbids ? `${label}: ` : "");
  }
}

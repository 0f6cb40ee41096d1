import type { LabelReader } from "../../base/text/markdown.ts";

const NAMES = {
  title: /^(?:title|task|taskname|tasktitle)$/,
  objective:
    /^(?:the|main|current|overall|task)?(?:goals?|objectives?|aim|mission|purpose)$|^what(?:we(?:a?re)|ia?m)(?:doing|building|tryingtodo)$/,
  constraints:
    /^(?:key|hard|important)?(?:constraints?|requirements?|rules|groundrules|guardrails|invariants|restrictions)$/,
  scope: /^(?:write|edit)?scope$|^(?:allowed|editable)(?:files|paths)$|^filesinscope$/,
  next: /^(?:immediate|suggested|recommended)?next(?:steps?|actions?|tasks?|up)?$|^(?:todos?(?:list)?|tasks|tasklist|checklist|upnext|actionitems?|followups?|whats?(?:is)?(?:next|left)|whatremains|(?:still|left)todo|(?:remaining|outstanding|pending)(?:work|tasks|items|steps)?|open(?:tasks|items)|workremaining)$/,
  plan: /^(?:the|implementation|action)?plan$|^(?:implementation)?steps$/,
  decisions:
    /^(?:key|design|technical|important|architectur(?:e|al))?(?:decisions?|choices)(?:made|taken|log|sofar)?$|^(?:whatwe)?decided$/,
  deadEnds:
    /^deadends?$|^(?:failed|rejected|abandoned)(?:approach(?:es)?|attempts?|ideas|alternatives)$|^(?:what|things(?:that)?)?(?:didnt|didnot|doesnt|doesnot)work$|^whatfailed$|^tried(?:and|but)(?:failed|rejected)$|^(?:donot|dont)(?:retry|repeat)$|^ruledout$/,
  checks: /^(?:checks?|tests?|testing|verification|validation|evidence|ci)(?:results?|status|run)?$/,
  sources: /^sourceconclusions$|^(?:key|relevant|important)files$/,
  notes: /^(?:other|additional|important)?notes?$|^(?:gotchas|learnings|lessonslearned|openquestions)$/,
  progress: /^(?:current)?(?:status|progress|state)$/,
  done: /^(?:done|completed|finished)(?:work|tasks|sofar)?$|^what(?:s|is|was)done$/,
};

export type Topic = keyof typeof NAMES;

/** A remark such as `(do not retry)` at the end of a heading. */
export const REMARK: RegExp = /\([^()]*\)\W*$/;

/** What a heading or label is about, whatever its case, numbering or decoration. */
export function topicNamed(name: string): Topic | undefined {
  if (name.length > 120) return undefined;
  // The sign for information counts as a letter.
  const spellings = name
    .replace(REMARK, "")
    .toLowerCase()
    .replace(/ (?:&|and) (?:their )?(?:rationale|reasons|reasoning|why)\b/, "")
    .split(/[/&]| and (?!failed|rejected)/);
  const letters = spellings.map((spelling) => spelling.replace(/\P{L}|ℹ/gu, ""));
  const topics = letters.map((word) => (Object.keys(NAMES) as Topic[]).find((topic) => NAMES[topic].test(word)));
  return topics.every((topic) => topic === topics[0]) ? topics[0] : undefined;
}

/** The first that matches decides. */
const KEY_WORDS: [Topic | undefined, RegExp][] = [
  // These speak of what is over, or not yet settled.
  [undefined, /\b(?:done|completed|resolved|fixed|closed|old|previous|earlier|superseded|questions|no)\b/i],
  ["deadEnds", /\bdead.?ends\b|\b(?:failed|rejected|abandoned) (?:approach|attempt|idea)|\bdid(?:n['’]t| not) work\b/i],
  [
    "next",
    /\bnext (?:steps?|actions?|work|tasks?|moves?|priorit)|^\W*next (?:session|agent|time)\b|\b(?:follow.?ups|to.?dos?|loose ends|action items|first actions|how to (?:resume|continue)|what to do)\b|\b(?:remaining|outstanding|pending|open|unfinished) (?:work|items|tasks|steps)\b|^\W*remaining\b|\bwhat(?:['’]s| is) (?:open|left|next)\b|\bstill (?:open|needed|required)\b|\bchecklist\W*$/i,
  ],
  [
    "constraints",
    /\b(?:constraints|contracts|guardrails|invariants|non.?negotiables?|hard (?:stops|limits)|scope boundar(?:y|ies)|don['’]ts)\b|\b(?:hard|ground|working|project|house|standing) rules\b|^\W*(?:rules|do not|don['’]t|never)\b/i,
  ],
  [undefined, /\b(?:open|pending|needed|needs?|awaiting|to make)\b/i],
  ["decisions", /\bdecisions?\b/i],
  ["objective", /^\W*(?:product|project|session|original|primary) (?:goal|objective)\W*$/i],
];

/** As `topicNamed`, for a heading on a line of its own, which may say more than its key words. */
export const topicHeaded = (heading: string): Topic | undefined =>
  topicNamed(heading) ?? KEY_WORDS.find(([, pattern]) => pattern.test(heading.slice(0, 200).replace(REMARK, "")))?.[0];

const LABEL =
  /^((?:\p{So}\uFE0F? ?)?[*_]{0,2}(?:\p{So}\uFE0F? ?)?\p{L}[\p{L}\d '’&/_()-]{0,50}?)[*_]{0,2}[:：][*_]{0,2}(?:\s+(.*))?$/u;
const BOLD_LINE = /^(?:\p{So}\uFE0F? ?)?(\*\*|__)[^*_]{1,80}\1$/u;
/** These go on with what stands before them. */
const CONTINUES = /^\W*(?:why|reason|because|result|problem|rationale)\b/i;

export const handoffLabel: LabelReader = (line, marked) => {
  const [, label, rest] = LABEL.exec(line) ?? [];
  if (label === undefined) return !marked && BOLD_LINE.test(line) ? { text: line } : null;
  const text = label.replace(/\*|^__/g, "");
  if (marked) return rest && topicNamed(text) && topicNamed(text) !== "plan" ? { text, rest } : null;
  const named = topicNamed(text) || (text.split(" ").length <= 3 && !/^\p{Ll}/u.test(text) && !CONTINUES.test(text));
  return named ? { text, rest } : null;
};

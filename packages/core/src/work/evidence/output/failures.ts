import type { Redact } from "../../../base/redaction/redactor.ts";
import { byteLength, detached } from "./bytes.ts";
import { redactExcerpt } from "./excerpt.ts";

/** How test runners and compilers report a failure. */
const VERDICT = /FAIL|not ok |panic(?:ked|:)|Traceback|Assertion|error(?:\[| TS)|[✗✘✖×●]/g;
/** The same, and words that healthy logs use too. */
const MENTION =
  /FAIL|not ok |panic(?:ked|:)|Traceback|Assertion|[✗✘✖×●]|[Ee]rror\b|ERR(?:OR|!)|[Ff]ail(?:ed|ure|ing)\b|Exception\b|[Ff]atal\b|FATAL|Segmentation/g;
/** Mentions may fill half of the room, so that a noisy log cannot crowd out the verdicts. */
const ROOM = 128 * 1024;
/** Past this many matches, a log that repeats itself is searched for verdicts only, and then no more. */
const PATIENCE = 500_000;
const REACH = 400;
const MARGIN = 2048;

interface FailureLines {
  /** Keeps the failure lines of `text`. `before` and `after` give its neighbours in the same stream. */
  search(text: string, before?: string, after?: () => string): void;
  /** Redacted, each once, with its line break. */
  lines: string[];
}

export function failureLines(redact: Redact, room: number = ROOM): FailureLines {
  const seen = new Set<string>();
  const lines: string[] = [];
  let used = 0;
  let matches = 0;

  function search(text: string, before = "", after = () => ""): void {
    for (let from = 0; used < room && matches < 2 * PATIENCE; matches++) {
      const pattern = used < room / 2 && matches < PATIENCE ? MENTION : VERDICT;
      pattern.lastIndex = from;
      const at = pattern.exec(text)?.index;
      if (at === undefined) return;
      const lead = text.slice(Math.max(from, at - REACH), at);
      const start = at - lead.length + lead.lastIndexOf("\n") + 1;
      const rest = text.slice(at, at + REACH);
      from = at + (rest.includes("\n") ? rest.indexOf("\n") : rest.length);
      const raw = text.slice(start, from);
      if (seen.has(raw)) continue;
      seen.add(detached(raw));
      const left = (start < MARGIN ? before.slice(-MARGIN) : "") + text.slice(Math.max(0, start - MARGIN), start);
      const right = text.slice(from, from + MARGIN) + (from + MARGIN > text.length ? after().slice(0, MARGIN) : "");
      const line = detached(`${redactExcerpt(redact, left, raw, right)}\n`);
      lines.push(line);
      used += Math.max(byteLength(line), 32);
    }
  }

  return { search, lines };
}

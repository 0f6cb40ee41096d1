import { FAMILIES } from "@agentpack/checks";
import { readCommand } from "@agentpack/checks/lines";
import type { Outcome } from "../../model/events/evidence.ts";
import { isInsidePath, type Said } from "./handoff.ts";

const MAX_LENGTH = 4000;
const PRINTED =
  /^(\w+): `(.+?)`(?: in (.+?))? (passed|failed|outcome unknown)(?: \((.*?)\))?, (?:fresh|stale|reported).*(?:\n([\s\S]*))?$/;

/** A check as a resume prints it. How fresh it was then is dropped: that was about other files. */
export function printedCheck(text: string): Said | null {
  const [, name, command, dir = ".", said, remarks = "", summary] =
    (text.length < MAX_LENGTH && PRINTED.exec(text)) || [];
  const family = FAMILIES.find((known) => known === name);
  if (!family || !command || !isInsidePath(dir)) return null;
  const outcome: Outcome = said === "passed" || said === "failed" ? said : "unknown";
  const exit = /^exit (\d{1,3})\b/.exec(remarks)?.[1];
  const why = remarks.replace(/^exit \d{1,3}\b|(?:; )?imported(?=;|$)|(?:; )?only some tests$/g, "") || undefined;
  const check = remarks.endsWith("only some tests") ? { runner: command, filtered: true } : undefined;
  const fields = { command, dir, family, outcome, exitCode: exit ? Number(exit) : undefined, why, check, summary };
  return { type: "evidence", text: `\`${command}\` ${said}${summary ? `\n${summary}` : ""}`, check: fields };
}

const PASSED = /\b(?:pass(?:ed|es|ing)?|green|ok|clean|succeed(?:ed|s))\b|[✅✔✓]/iu;
const FAILED = /\b(?:fail(?:ed|s|ing|ures?)?|red|broken|errors?)\b|[❌✗✘]/iu;
const NONE_FAILED = /\b(?:0|no|zero) (?:fail(?:ed|ing|ures?)|errors?)\b/gi;
const SOME_FAILED = /\b[1-9]\d* (?:\w+ )?(?:fail|error)/i;
/** All that a pass may say. There are too many ways to fail to list them, so any other word leaves the line a note. */
const OF_A_PASS =
  /\b(?:(\d+) ?(?:\/|of) ?\1|\d[\d.,]*(?:m?s|m)?|all|tests?|suites?|specs?|files?|cases?|checks?|assertions?|packages?|unit|full|fully|total|in|on|with|and|is|are|was|the|now|still|again|locally|ci|main|results?|status|outcome|seconds?|warnings?|skipped|lint|build|typecheck|types|exit(?: code|ed)?:? 0)\b|^\[x\]/gi;
const SOME_OF = /\b(\d+) ?(?:\/|of) ?(?!\1\b)\d/;
/** Wishes, conditions, denials and what is struck out report no result. */
const HEDGED =
  /\b(?:not|no|never|should|must|will|would|may|might|if|until|unless|once|when|except|but|only|ensure|sure|expect\w*|need\w*|todo|before|used to)\b|n['’]t\b|\?|~~|<(?:del|s|strike)>|^\[ ?\]|^run\b/i;

/** A line such as "`npm test` passes". Null unless it plainly gives one known check's result. */
export function writtenCheck(text: string): Said | null {
  if (text.length > MAX_LENGTH) return null;
  const spans = [...text.matchAll(/`([^`\n]+)`/g)].map(([, span = ""]) => span);
  const candidates = spans.length > 0 ? spans : text.split(/: | [-–—→] /, 1);
  const found = candidates.flatMap((command) => {
    const [check] = readCommand(command, { dir: ".", root: "/", families: {} }).checks;
    return check?.family && check.family !== "other" ? { command, family: check.family } : [];
  });
  const [one] = found;
  if (!one || found.length > 1) return null;
  const words = text.replace(one.command, "").replace(NONE_FAILED, "");
  const rest = words.replace(OF_A_PASS, "").replace(new RegExp(PASSED, "giu"), "");
  const passed = PASSED.test(words) && !SOME_OF.test(words) && !/[\p{L}\p{So}]/u.test(rest);
  const failed = PASSED.test(words) ? SOME_FAILED.test(words) : FAILED.test(words);
  const outcome = failed ? "failed" : passed ? "passed" : null;
  if (!outcome || HEDGED.test(words)) return null;
  return { type: "evidence", text, check: { ...one, outcome, summary: text } };
}

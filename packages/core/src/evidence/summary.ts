import { oneLine } from "../text/safe.ts";

const MAX_SUMMARY = 160;
const TROUBLE = /^\W*(?:not ok|fail(?:ed|ure)?\b|\w*error\b|panic)|^\s*[✖✗×]/i;
const TOTALS = /\b\d+ (?:tests? )?(?:passed|passing|failed|failing)\b|^\W*pass \d+/i;

/** The one line of output that says most: the first sign of trouble, or else the totals. */
export function summarise(output: string, failed: boolean): string {
  const lines = output
    .split("\n")
    .map((line) => line.slice(0, 2 * MAX_SUMMARY))
    .filter((line) => line.trim() !== "");
  const trouble = failed ? lines.find((line) => TROUBLE.test(line)) : undefined;
  return oneLine(trouble ?? lines.findLast((line) => TOTALS.test(line)) ?? lines.at(-1) ?? "", MAX_SUMMARY);
}

import type { Finding } from "../error.ts";
import type { Evidence } from "../evidence/records.ts";
import { describeCheck } from "../evidence/wording.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import type { GitState } from "../ports/workspace.ts";
import { describeEvent } from "../records/describe.ts";
import { isStale, type SourceStatus } from "../sources/status.ts";
import { listSome, plural } from "../text/list.ts";
import { oneLine } from "../text/safe.ts";
import type { Item } from "./packer.ts";
import { quote } from "./quote.ts";

const SHORT = 90;

/** A decision, dead end or note. */
export interface Written extends LedgerEvent {
  text: string;
  reason?: string | null;
  files?: string[];
  evidence?: string[];
}

export function writtenItem({ id, text, reason, files, evidence }: Written, tag: string): Item {
  const about = [files?.length && listSome(files, 6), evidence?.length && `evidence ${listSome(evidence, 3)}`].filter(
    Boolean,
  );
  return {
    full: `- [${id}] ${tag}${quote(text)}${reason ? ` — why: ${quote(reason)}` : ""}${about.length ? ` (${about.join("; ")})` : ""}`,
    short: `- [${id}] ${tag}${oneLine(reason ? `${text} — why: ${reason}` : text, SHORT)}`,
  };
}

export function sourceItem(source: SourceStatus): Item {
  const { id, path, lines, status, summary, snippet } = source;
  const subject = `- [${id}] ${oneLine(path, 200)}${lines ? `:${lines.join("-")}` : ""}`;
  if (isStale(source))
    return { full: `${subject} (${status}, stale) was: ${quote(summary)}`, short: `${subject} (${status}, stale)` };
  return {
    full: `${subject} (${status}): ${quote(snippet ? `${summary}\n${snippet}` : summary)}`,
    short: `${subject} (${status}): ${oneLine(summary, SHORT)}`,
  };
}

export function evidenceItem(evidence: Evidence): Item {
  const line = (names: number) => `- [${evidence.id}] ${evidence.family}: ${describeCheck(evidence, names)}`;
  return {
    full: line(8) + (evidence.summary ? `\n  | ${oneLine(evidence.summary)}` : ""),
    short: line(2),
    favoured: true,
  };
}

export function gitItem({ available, branch, head, changes }: GitState): Item {
  if (!available) return { full: "- Git: not a repository", short: "- Git: not a repository" };
  if (!branch && !head) return { full: "- Git: HEAD unknown", short: "- Git: HEAD unknown" };
  const at = `- Git: ${branch ? oneLine(branch, 80) : "detached HEAD"} ${head ? `at ${head.slice(0, 7)}` : "with no commit yet"}`;
  const state = !changes
    ? "changes unknown"
    : changes.length === 0
      ? "clean"
      : plural(changes.length, "uncommitted file");
  const names = changes?.length
    ? `: ${listSome(
        changes.map(({ path }) => path),
        8,
      )}`
    : "";
  return { full: `${at}, ${state}${names}`, short: `${at}, ${state}` };
}

export const findingItem = ({ code, message, hint }: Finding): Item => ({
  full: `- ${code}: ${oneLine(message)} ${oneLine(hint)}`,
  short: `- ${code}: ${oneLine(message, 2 * SHORT)}`,
});

export function timelineItem(event: LedgerEvent): Item {
  const when = `- ${oneLine(event.ts.slice(0, 16)).replace("T", " ")}`;
  if (event.type === "task-created") return { full: `${when} started`, short: `${when} started` };
  const start = event.type === "checkpoint" ? `${when} checkpoint [${event.id}]` : when;
  const text = describeEvent(event) ?? "";
  return { full: `${start} ${quote(text)}`, short: `${start} ${oneLine(text, SHORT)}` };
}

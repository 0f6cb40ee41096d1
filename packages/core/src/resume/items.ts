import type { Finding } from "../base/error.ts";
import { listSome, plural } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import { minuteOf } from "../base/text/time.ts";
import { describeEvent } from "../model/describe.ts";
import type { LedgerEvent } from "../model/events/all.ts";
import type { GitState } from "../model/ports/workspace.ts";
import type { Evidence } from "../work/evidence/records.ts";
import { describeCheck } from "../work/evidence/wording.ts";
import type { Item } from "./packer.ts";
import { quote } from "./quote.ts";

export const SHORT = 90;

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
    short: `- [${id}] ${tag}${reason ? `${oneLine(text, SHORT - 20)} — why: ${oneLine(reason, SHORT - 30)}` : oneLine(text, SHORT)}`,
  };
}

export function evidenceItem(evidence: Evidence): Item {
  const summary = evidence.summary ? `\n  | ${oneLine(evidence.summary)}` : "";
  const line = (names: number) => `- [${evidence.id}] ${evidence.family}: ${describeCheck(evidence, names)}`;
  return {
    richer: line(8) + summary,
    full: line(3) + (evidence.outcome === "passed" ? "" : summary),
    short: line(1),
    favoured: evidence.outcome === "failed",
  };
}

/** The files that chats `edited` are named with their story. */
export function gitItem({ available, branch, head, changes }: GitState, edited = new Set<string>()): Item {
  if (!available) return { full: "- Git: not a repository", short: "- Git: not a repository" };
  if (!branch && !head) return { full: "- Git: HEAD unknown", short: "- Git: HEAD unknown" };
  const at = `- Git: ${branch ? oneLine(branch, 80) : "detached HEAD"} ${head ? `at ${head.slice(0, 7)}` : "with no commit yet"}`;
  const state = !changes
    ? "changes unknown"
    : changes.length === 0
      ? "clean"
      : plural(changes.length, "uncommitted file");
  const paths = changes?.map(({ path }) => path).filter((path) => !edited.has(path)) ?? [];
  const lead = paths.length < (changes?.length ?? 0) ? ", of which no chat below edited" : "";
  const names = paths.length > 0 ? `${lead}: ${listSome(paths, edited.size > 0 ? 3 : 8)}` : "";
  return { full: `${at}, ${state}${names}`, short: `${at}, ${state}` };
}

export const findingItem = ({ code, message, hint }: Finding): Item => ({
  full: `- ${code}: ${oneLine(message)} ${oneLine(hint)}`,
  short: `- ${code}: ${oneLine(message, 2 * SHORT)}`,
});

export function timelineItem(event: LedgerEvent): Item {
  const when = `- ${minuteOf(event.ts)}`;
  if (event.type === "task-created") return { full: `${when} started`, short: `${when} started` };
  const start = event.type === "checkpoint" ? `${when} checkpoint [${event.id}]` : when;
  const text = describeEvent(event) ?? "";
  return { full: `${start} ${quote(text)}`, short: `${start} ${oneLine(text, SHORT)}` };
}

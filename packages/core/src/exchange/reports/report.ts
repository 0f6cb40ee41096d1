import { pathHider } from "../../base/redaction/anonymise.ts";
import { plural } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory, standing } from "../../ledger/history.ts";
import { byTime, type Entry } from "../../model/chat-entries.ts";
import { checkKey, seenLive } from "../../model/checks.ts";
import { isEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Passport } from "../../model/passport.ts";
import { readSituation, type Situation } from "../../resume/situation.ts";
import { onlyGoesOn } from "../../work/chats/going-on.ts";
import { readChats, readEntries } from "../../work/chats/ledger/read.ts";
import { holds, type JudgedClaim } from "../../work/claims/verdict.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../../work/evidence/records.ts";
import { describeCheck } from "../../work/evidence/wording.ts";
import { beganAutomatic, recordsDuring } from "../../work/records/during.ts";
import type { SourceStatus } from "../../work/sources/status.ts";
import { workChanges } from "../../work/tasks/changes.ts";
import { rejectionIn } from "../../work/verdict/proof.ts";
import type { FamilyVerdict } from "../../work/verdict/verdict.ts";
import { type UsedRecord, usedRecords } from "../briefings/audit.ts";
import { machineOf } from "../machine.ts";
import { reportMarkdown } from "./markdown.ts";
import { stillToDo, taskToReport, withRunsHere } from "./subject.ts";

/** The final handoff. */
export interface Report {
  /** All of the below, fit to paste into a pull request. */
  markdown: string;
  task: Pick<Passport, "id" | "title" | "status" | "constraints" | "verification"> | null;
  objective: string | null;
  /** The user's words in the task's chats, oldest first. Empty unless `withChats` is set. */
  requests: string[];
  /** Null when they cannot be known. */
  changedFiles: string[] | null;
  /** Why the checks that were seen here do not verify the files as they are. Null if they do. */
  unproven: string | null;
  verdicts: FamilyVerdict[];
  checks: Evidence[];
  /** The latest failed run of each check. `standing` until a later pass answers it. */
  failedEvidence: (Evidence & { standing: boolean })[];
  claims: JudgedClaim[];
  decisions: { id: string; text: string; reason?: string }[];
  deadEnds: { id: string; text: string; reason: string | null }[];
  /** The source conclusions that were recorded during the task, or are about files that it changed. */
  context: SourceStatus[];
  /** The records from briefings that the task consumed or cited. */
  usedRecords: UsedRecord[];
  /** The notes that were written in the role of reviewer. */
  review: string[];
  gaps: string[];
  /** Only those that no work has followed. */
  nextActions: string[];
}

const MAX_FAILURES = 10;
// These are said by the checks and claims, or concern this machine and not the work.
const NOT_GAPS = [
  "stale-evidence",
  "stale-source",
  "unproven-claim",
  "no-next-action",
  "worktree-drift",
  "branch-drift",
  "merged",
  "head-drift",
  "damaged-line",
  "invalid-edit",
  "closed-current",
];

function gapsOf({ verdicts, claims, findings, plan, ledgers }: Situation, changedFiles: string[] | null): string[] {
  const weak = verdicts.flatMap(({ state, checks }) => (state === "passed" && seenLive(checks[0]) ? [] : checks));
  const damaged = ledgers.reduce((sum, { damaged }) => sum + damaged.length, 0);
  return [
    ...(verdicts.some(({ family }) => family === "test") ? [] : ["No test was run."]),
    ...weak.map((check) => `${check.family}: ${describeCheck(check)}.`),
    ...claims
      .filter((claim) => claim.outcome && !holds(claim))
      .map(({ family, verdict }) => `The ${family} claim is ${verdict}.`),
    ...(plan?.items.length ? [`${plural(plan.items.length, "plan step")} still open.`] : []),
    ...findings.filter(({ code }) => !NOT_GAPS.includes(code)).map(({ message }) => message),
    ...(damaged > 0 ? [`${plural(damaged, "ledger line")} could not be read.`] : []),
    ...(changedFiles ? [] : ["Which files the task changed is not known."]),
  ];
}

const citationGap = ({ type, id, status, text }: UsedRecord): string =>
  `The cited ${type} ${id} no longer holds (${status})${text ? `: ${oneLine(text, 120)}` : "."}`;

/** What the user asked for in the task's chats, apart from words that only say to go on. */
async function requestsOf(ctx: Context, task: string): Promise<string[]> {
  const entries: Entry[] = [];
  for (const { id, tells, tasks } of await readChats(ctx)) {
    if (tells && Object.hasOwn(tasks, task)) entries.push(...(await readEntries(ctx, id)));
  }
  const typed = entries.sort(byTime).flatMap((entry) => (entry.type === "request" && !entry.agent ? entry.text : []));
  // A fork repeats its parent's requests.
  return [...new Set(typed)].filter((text) => !onlyGoesOn(text));
}

export async function report(caller: Context, { withChats, branch }: Input<"report">): Promise<Report> {
  const ctx = { ...caller, withoutChats: caller.withoutChats || !withChats };
  const task = await taskToReport(ctx, branch);
  const ledger = task?.passport.id ?? null;
  const situation = await withRunsHere(ctx, await readSituation(ctx, false, async () => ledger));
  const { passport, state, verdicts, checks, claims, sources, scan } = situation;
  const events = standing((await readHistory(ctx, ledger)).events);
  const repository = ledger && beganAutomatic(events) ? standing((await readHistory(ctx, null)).events) : [];
  const typed = [...recordsDuring(repository, ledger ?? ""), ...events];
  const changedFiles = await workChanges(ctx, ledger, events, scan, Promise.resolve(situation.git));
  const evidence = evidenceIn(events);
  const unanswered = new Set(verdicts.flatMap(({ failures }) => failures.map(({ id }) => id)));
  const open = new Set(evidence.filter(({ id }) => unanswered.has(id)).map(checkKey));
  const failed = evidence.filter(
    ({ id, outcome, family, aside, worktree }) =>
      unanswered.has(id) || (outcome === "failed" && family !== "other" && !aside && worktree === ctx.store.worktree),
  );
  const failures = [...new Map(failed.map((run) => [checkKey(run), run])).values()];
  const shown = failures.filter((run, i) => open.has(checkKey(run)) || i >= failures.length - MAX_FAILURES);
  const used = await usedRecords(ctx, events, scan);
  const during = ({ recordedAt }: SourceStatus) =>
    recordedAt >= (passport?.createdAt ?? "") && recordedAt <= (passport?.closedAt ?? "9");

  const deadEnds = typed.filter((event) => isEvent(event, "dead-end"));
  const dropped = ({ text, ts }: { text: string; ts: string }) =>
    deadEnds.some((end) => end.ts >= ts && end.text.toLowerCase() === text.toLowerCase());

  const content = {
    task: passport && {
      id: passport.id,
      title: passport.title,
      status: passport.status,
      constraints: passport.constraints,
      verification: passport.verification,
    },
    objective: passport?.objective ?? state.goal,
    requests: ledger ? await requestsOf(ctx, ledger) : [],
    changedFiles,
    unproven: situation.proof.gap ?? rejectionIn(situation, situation.proof) ?? null,
    verdicts,
    checks: checks.filter(({ family }) => family !== "other"),
    failedEvidence: (await judgeEvidence(ctx, shown, scan)).map((run, i) => ({
      ...run,
      standing: open.has(checkKey(shown[i] ?? {})),
    })),
    claims,
    decisions: typed
      .filter((event) => isEvent(event, "decision"))
      .filter((decision) => !dropped(decision))
      .map(({ id, text, reason }) => ({ id, text, reason })),
    deadEnds: deadEnds.map(({ id, text, reason }) => ({ id, text, reason: reason ?? null })),
    context: sources.filter((source) => during(source) || changedFiles?.includes(source.path)),
    usedRecords: used,
    review: typed.flatMap((event) => (isEvent(event, "note") && event.role === "reviewer" ? event.text : [])),
    gaps: [...gapsOf(situation, changedFiles), ...used.filter(({ cited, stale }) => cited && stale).map(citationGap)],
    nextActions: await stillToDo(ctx, situation, changedFiles),
  };
  // Commands and their output often spell out where the project lies.
  const markdown = pathHider(await machineOf(ctx))(ctx.redact(reportMarkdown(content)));
  return { markdown, ...content };
}

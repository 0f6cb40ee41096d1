import type { Family } from "@agentpack/checks";
import { listSome } from "../../base/text/list.ts";
import { isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Origin } from "../../model/events/evidence.ts";
import { isWithin } from "../../model/scope.ts";
import { isDocumentation } from "../evidence/freshness.ts";
import type { Evidence } from "../evidence/records.ts";
import { describeCheck } from "../evidence/wording.ts";

export type Verdict =
  "supported" | "partial" | "stale" | "contradicted" | "acknowledged" | "unsupported" | "unreviewed";

export interface Claim {
  family: Family;
  /** Null where nothing was claimed about a check that failed. */
  outcome: "passed" | "failed" | null;
  /** The claim's event and note, or the words of a message that make it. */
  id?: string;
  note?: string;
  quote?: string;
}

export interface JudgedClaim extends Claim {
  verdict: Verdict;
  /** The id of the evidence that decided it, with its command, folder and origin. */
  evidence: string | null;
  command: string | null;
  dir: string | null;
  origin: Origin | null;
  /** One safe line. */
  reason: string;
  /** Checks of the family that failed on older content, and have not been run in full since. */
  gaps: string[];
  /** Stale only because documentation changed. */
  docsOnly?: true;
}

/** What a claim is judged against: the present checks, oldest first, and the task's changes where they are known. */
export interface Grounds {
  checks: Evidence[];
  changes(): Promise<string[] | null>;
}

/** The latest recorded claim of each family, unless it was withdrawn. */
export function standingClaims(events: LedgerEvent[]): Claim[] {
  const latest = new Map(events.filter((event) => isEvent(event, "claim")).map((event) => [event.family, event]));
  return [...latest.values()].flatMap(({ id, family, outcome, note }) =>
    outcome === "retract" ? [] : { family, outcome, id, ...(note && { note }) },
  );
}

/** Why a fresh pass covers less than the task, if it does. */
async function narrowness({ filtered, dir }: Evidence, grounds: Grounds): Promise<string | null> {
  if (filtered) return "it ran only some of the tests";
  if (dir === ".") return null;
  const outside = (await grounds.changes())?.filter((path) => !isWithin(path, dir) && !isDocumentation(path));
  if (!outside) return "what the task changed outside that folder is not known";
  return outside.length > 0 ? `that leaves out ${listSome(outside, 3)}` : null;
}

type Finding = [verdict: Verdict, evidence: Evidence | undefined, remark?: string];

async function decide({ outcome }: Claim, checks: Evidence[], grounds: Grounds): Promise<Finding | null> {
  const latest = checks.at(-1);
  // A narrower pass never hides a failure on this same content.
  const failure =
    latest?.outcome === "failed"
      ? latest
      : checks.findLast((check) => check.outcome === "failed" && check.freshness === "fresh");
  if (!outcome) return failure ? ["unreviewed", failure] : null;
  if (!latest || latest.outcome === "unknown") return ["unsupported", latest];
  if (failure) return [outcome === "failed" ? "acknowledged" : "contradicted", failure];
  if (outcome === "failed") return ["contradicted", latest];
  if (latest.freshness !== "fresh") return ["stale", latest];
  const narrow = await narrowness(latest, grounds);
  return narrow ? ["partial", latest, narrow] : ["supported", latest];
}

/** A verdict for each claim, and `unreviewed` for each family that failed without one. No model is involved. */
export async function judgeClaims(claims: Claim[], grounds: Grounds): Promise<JudgedClaim[]> {
  const silent = new Set<Family>(grounds.checks.map(({ family }) => family).filter((family) => family !== "other"));
  for (const { family } of claims) silent.delete(family);
  const judged: JudgedClaim[] = [];
  for (const claim of [...claims, ...[...silent].map((family) => ({ family, outcome: null }))]) {
    const checks = grounds.checks.filter(({ family }) => family === claim.family);
    const finding = await decide(claim, checks, grounds);
    if (!finding) continue;
    const [verdict, evidence, remark] = finding;
    const gaps = checks
      .filter((check) => check.outcome === "failed" && check !== evidence)
      .map((check) => describeCheck(check, 3));
    judged.push({
      ...claim,
      verdict,
      evidence: evidence?.id ?? null,
      command: evidence?.command ?? null,
      dir: evidence?.dir ?? null,
      origin: evidence?.origin ?? null,
      reason: evidence
        ? describeCheck(evidence, 5, true) + (remark ? `; ${remark}` : "")
        : `no ${claim.family} has been run`,
      gaps,
      ...(verdict === "stale" && evidence?.docsOnly && { docsOnly: true }),
    });
  }
  return judged;
}

export const holds = ({ verdict }: JudgedClaim): boolean => verdict === "supported" || verdict === "acknowledged";

/** One safe line. */
export function describeClaim({ family, outcome, verdict, reason, gaps }: JudgedClaim): string {
  const open = gaps.length > 0 ? ` Not run again in full: ${gaps.slice(0, 3).join("; ")}.` : "";
  return `${family} ${outcome ? `claimed ${outcome}` : "not mentioned"}: ${verdict}. ${reason}.${open}`;
}

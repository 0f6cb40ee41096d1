import type { Family } from "@agentpack/checks";
import { readCommand } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { readHistory, standing } from "../../ledger/history.ts";
import { isWhole, latestOfEachFamily } from "../../model/checks.ts";
import { type EventOf, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Origin, Outcome } from "../../model/events/evidence.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { selectLedger } from "../tasks/select.ts";
import { type Freshness, freshnessJudge } from "./freshness.ts";

/** A piece of evidence, and whether it still holds. */
export interface Evidence extends Freshness {
  id: string;
  ts: string;
  key: string | null;
  kind: string | null;
  command: string | null;
  dir: string;
  family: Family;
  exitCode: number | null;
  durationMs: number | null;
  outcome: Outcome;
  origin: Origin;
  /** How the outcome was reached, where not by the exit code. */
  why: string | null;
  /** It ran only some of the tests that it found. */
  filtered: boolean;
  /** What it leaves out, if anything: tests, by filter or by naming files, or some of the task's changes. */
  partial: string | null;
  /** It ran on other files than this worktree's, such as stashed ones. */
  aside: boolean;
  /** What in the same line rewrote files while it ran. */
  formatter: string | null;
  summary: string;
  /** Files that it made as output. */
  addedDuring: string[];
}

export const evidenceIn = (events: LedgerEvent[]): EventOf<"evidence">[] =>
  events
    .filter((event) => isEvent(event, "evidence"))
    // Older packs stored no family.
    .map((event) =>
      event.family
        ? event
        : {
            ...event,
            family: readCommand(event.command ?? "", { dir: ".", root: "/", families: {} }).checks[0]?.family,
          },
    );

export async function judgeEvidence(
  ctx: Context,
  events: EventOf<"evidence">[],
  scan?: Promise<Scan>,
): Promise<Evidence[]> {
  const judge = await freshnessJudge(ctx, scan);
  const judged: Evidence[] = [];
  for (const event of events) {
    judged.push({
      id: event.id,
      ts: event.ts,
      key: event.key ?? null,
      kind: event.kind ?? null,
      command: event.command ?? null,
      dir: event.dir ?? ".",
      family: event.family ?? "other",
      exitCode: event.exitCode ?? null,
      durationMs: event.durationMs ?? null,
      outcome: event.outcome ?? "unknown",
      origin: event.origin ?? "reported",
      why: event.why ?? null,
      filtered: event.check?.filtered ?? false,
      partial: isWhole(event) ? null : `only some ${event.family === "test" ? "tests" : "of it"}`,
      aside: event.aside ?? false,
      formatter: event.formatter ?? null,
      summary: event.summary ?? "",
      addedDuring: event.addedDuring ?? [],
      ...(await judge(event)),
    });
  }
  return judged;
}

export async function listEvidence(ctx: Context, { brief }: Input<"listEvidence">): Promise<{ evidence: Evidence[] }> {
  const { events } = await readHistory(ctx, await selectLedger(ctx));
  const all = evidenceIn(standing(events));
  return { evidence: await judgeEvidence(ctx, brief ? latestOfEachFamily(all) : all) };
}

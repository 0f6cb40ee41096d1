import type { Family } from "@agentpack/checks";
import type { Check } from "@agentpack/checks/lines";
import { NO_SIGNS, readCommand } from "@agentpack/checks/lines";
import type { RunnerReport } from "@agentpack/checks/output";
import { readOutput } from "@agentpack/checks/output";
import type { Context } from "../../ledger/context.ts";
import type { Payload } from "../../model/events/all.ts";
import { outcomeOf } from "./outcome.ts";
import { scriptSigns } from "./script-signs.ts";
import { summarise, tally } from "./summary.ts";

/** A command line that has ended, seen live or told of. */
export interface Finished {
  /** Missing for output alone. */
  command?: string;
  output: string;
  exitCode?: number;
  /** The caller knows that it failed, but not its code. */
  failed?: boolean;
  interrupted?: boolean;
  /** It was still running when the caller last looked. */
  background?: boolean;
  /** Why it did not start. */
  startError?: string;
  /** The caller's word on what it checks. */
  family?: Family;
}

export interface Assessment {
  /** One piece of evidence for each check in the line. */
  checks: Payload<"evidence">[];
  /** False where the checks may have seen other content than the worktree's. */
  bindable: boolean;
  formatter: string | null;
  /** The runners whose summaries are in the output. */
  tools: string[];
}

/** What `timeout` exits with, after its own signal and after `-k`. */
const TIMED_OUT = [124, 137];

/** Stands for a whole line. Its exit code counts only where nothing in it could have swallowed a failure. */
function wholeLine(line: string, family: Family, dir: string): Check {
  const plain = !/[|;&!\n`]|\$\(/.test(line.replace(/&&|\d*>&\d/g, ""));
  const flags = { filtered: false, narrowed: false, dry: false, detached: false };
  const exit = { provesPass: plain, provesFailure: plain };
  const output = plain ? "whole" : "filtered";
  const signs = { ...NO_SIGNS, lines: plain ? Infinity : 0 };
  return { family, runner: line, args: [], env: [], dir, ...flags, exit, output, signs };
}

/** The line's checks, of which one at least has the family that the caller named. */
function withFamily(checks: Check[], line: string, family: Family | undefined, dir: string): Check[] {
  if (!family || checks.some((check) => check.family === family)) return checks;
  const [only] = checks;
  const standsForLine =
    only && checks.length === 1 && (only.family === "other" || !/[;&\n]|\|\|/.test(line.replace(/\d*>&\d/g, "")));
  return standsForLine ? [{ ...only, family }] : [...checks, wholeLine(line, family, dir)];
}

function reportsFor(
  check: Check,
  checks: Check[],
  all: RunnerReport[],
): { reports: RunnerReport[]; attributed: boolean } {
  if (check.family === "other") return { reports: [], attributed: false };
  const ofFamily = all.filter(({ family }) => family === check.family);
  const rivals = checks.filter((other) => other !== check && other.family === check.family);
  if (rivals.length === 0) return { reports: ofFamily, attributed: true };
  const others = new Set(rivals.map(({ runner }) => runner));
  const own = ofFamily.filter(({ tool }) => tool === check.runner);
  if (own.length > 0) return { reports: own, attributed: !others.has(check.runner) };
  return { reports: ofFamily.filter(({ tool }) => !others.has(tool)), attributed: false };
}

/** Works out what a line checked and how each check ended, from its text, its exit code and its output. */
export async function assess(
  ctx: Context,
  { command, output, exitCode, family, ...finished }: Finished,
): Promise<Assessment> {
  const { dir, root } = ctx.workspace;
  const reading = command ? readCommand(command, { dir, root, families: ctx.config.evidence.families }) : null;
  const said = readOutput(output, reading?.echoed);
  const { reports: all, firstError, wrapperFailed } = said;
  const checks = reading
    ? withFamily(reading.checks, command ?? "", family, dir)
    : [wholeLine("", family ?? all[0]?.family ?? "other", dir)];

  async function evidenceOf(check: Check): Promise<Payload<"evidence">> {
    const { reports, attributed } = reportsFor(check, checks, all);
    // A failure that no check of the line accounts for may be part of this one's script.
    const stray = all.some(
      (report) => report.verdict === "failed" && !checks.some(({ family }) => family === report.family),
    );
    // A shell answers 127 for a program that it cannot find.
    const notFound = exitCode === 127 && check.exit.provesFailure;
    const missing = check.runner.split(" ").some((name) => said.missing.includes(name));
    const proved = exitCode === 0 && check.exit.provesPass;
    const started = !finished.startError && !((notFound || (missing && !proved)) && reports.length === 0);
    const interrupted = finished.interrupted || (check.signs.timed && TIMED_OUT.includes(exitCode ?? 0));
    const { outcome, why } = outcomeOf({
      check: finished.background ? { ...check, detached: true } : check,
      exitCode: exitCode ?? (finished.failed ? 1 : undefined),
      interrupted,
      started,
      reports,
      attributed,
      alone: checks.length === 1,
      signs: proved ? check.signs : await scriptSigns(ctx, check),
      output: said,
      troubled: wrapperFailed || stray,
    });
    const { runner, args, env, filtered, narrowed } = check;
    const shown = check.family === "other" ? all : reports;
    const quiet = checks.length > 1 && shown.length === 0 && outcome === "passed";
    return {
      family: check.family,
      dir: check.dir ?? dir,
      check: command ? { runner, args, env, filtered, narrowed } : undefined,
      outcome,
      ...(check.family === "test" && attributed && tally(reports, check.output === "whole")),
      why: command || exitCode !== undefined || reports.length > 0 ? why : undefined,
      summary: finished.startError ?? (quiet ? "" : summarise(output, shown, outcome === "passed" ? null : firstError)),
    };
  }

  const bindable = !reading?.movesContent && checks.every((check) => check.dir !== null);
  return {
    checks: await Promise.all(checks.map(evidenceOf)),
    bindable,
    formatter: reading?.formatter ?? null,
    tools: [...new Set(all.map(({ tool }) => tool))],
  };
}

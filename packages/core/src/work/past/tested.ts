import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { isWhole } from "../../model/checks.ts";
import { type EventOf, isEvent } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { isWithin } from "../../model/scope.ts";
import { smallFile } from "../chats/lines.ts";
import { checksIn, type Span, type TurnCheck } from "../chats/turns.ts";
import { type Edit, isElsewhere } from "./edits.ts";

/** A run of tests. `confirmed`: the lines were in place as it ran. Otherwise it is only known to have come after them. */
export type TestRun = TurnCheck & { confirmed: boolean };

type Run = EventOf<"evidence">;
type Holds = (line: number) => boolean;

/** Of whole passes, of partial ones and of failures, this many of the latest are compared with the file. */
const RUNS_COMPARED = 3;

/** The tests that an edit's own chat ran after it. These outlast every snapshot. */
export function testsInChat(edit: Edit, spans: Span[]): TestRun[] {
  const runs = spans.flatMap(({ turn, entries }) =>
    (turn.endedAt < edit.at ? [] : entries).flatMap((entry) => {
      if (entry.type !== "step" || entry.ts < edit.at || entry.saw?.includes(edit.id) === false) return [];
      if (entry.elsewhere && !isElsewhere(edit.path)) return [];
      return checksIn(entry).map((check) => ({ ...check, confirmed: entry.saw !== undefined }));
    }),
  );
  return telling(runs.filter(({ family }) => family === "test"));
}

/** The last pass and the last failure, oldest first. What was seen outranks what only came later. */
export function telling(runs: TestRun[]): TestRun[] {
  const best = runs.some(({ confirmed }) => confirmed) ? runs.filter(({ confirmed }) => confirmed) : [...runs];
  best.sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  const passes = best.filter(({ outcome }) => outcome === "passed");
  const last = [
    passes.findLast(({ partial }) => !partial) ?? passes.at(-1),
    best.findLast(({ outcome }) => outcome === "failed"),
  ];
  return last.some(Boolean) ? best.filter((run) => last.includes(run)) : best.slice(-1);
}

/** Which lines hunks without context leave alone. Null for what are no hunks. */
function untouched(hunks: string): Holds | null {
  if (hunks && !hunks.startsWith("@@")) return null;
  const added = [...hunks.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)];
  const ranges = added.map(([, from, count = 1]) => [Number(from), Number(from) + Number(count)] as const);
  return (line) => !ranges.some(([from, end]) => from <= line && line < end);
}

async function latestRuns(ctx: Context, ledgers: LedgerId[], names: string[]): Promise<[Run, LedgerId][]> {
  const runs: [Run, LedgerId][] = [];
  for (const ledger of ledgers)
    for (const run of (await readOutline(ctx, ledger)).events.filter((event) => isEvent(event, "evidence"))) {
      const bound = run.family === "test" && run.fingerprint && !run.changedDuring && run.outcome !== "unknown";
      const reaches = (name: string) => isWithin(name, run.dir ?? ".") && !run.addedDuring?.includes(name);
      if (bound && names.some(reaches)) runs.push([run, ledger]);
    }
  runs.sort(([a], [b]) => (a.ts < b.ts ? 1 : -1));
  const kinds = runs.map(([run]) => (run.outcome === "passed" ? isWhole(run) : run.outcome));
  return runs.filter((_, at) => kinds.slice(0, at).filter((kind) => kind === kinds[at]).length < RUNS_COMPARED);
}

/** For a line of the file whose `names` begin with today's, the latest runs that had it in place, whoever ran them. */
export async function testsByContent(
  ctx: Context,
  ledgers: LedgerId[],
  names: [string, ...string[]],
): Promise<(line: number) => TestRun[]> {
  const [path] = names;
  const runs = await latestRuns(ctx, ledgers, names);
  const bytes = runs.length > 0 && (await smallFile(ctx, path));
  if (!bytes) return () => [];
  let scan: Scan | undefined;

  async function compare({ checkpoint, fingerprint }: Run, ledger: LedgerId): Promise<Holds | null> {
    const saved = checkpoint ? await ctx.store.find(ledger, checkpoint) : [];
    const snapshot = saved.find((event) => isEvent(event, "checkpoint"))?.snapshot;
    for (const name of names) {
      const hunks = snapshot ? await ctx.workspace.snapshots.hunksSince(snapshot, name, bytes as Uint8Array, 0) : null;
      if (hunks !== null) return untouched(hunks);
    }
    // Without a snapshot, the manifest still tells whether the whole file is the same.
    scan ??= await ctx.workspace.files.scan();
    const changes = scan.fingerprint === fingerprint ? [] : await scan.changedSince(fingerprint ?? "");
    const same = changes?.every((change) => change.path !== path) && scan.files().some((file) => file.path === path);
    return same ? () => true : null;
  }

  const compared = new Map<Run["fingerprint"], Holds | null>();
  const tests: { test: TestRun; holds: Holds }[] = [];
  for (const [run, ledger] of runs) {
    const holds = compared.get(run.fingerprint) ?? (await compare(run, ledger));
    compared.set(run.fingerprint, holds);
    const { ts: at, outcome = "unknown" } = run;
    const check = { at, command: run.command ?? "", family: "test", outcome, result: run.summary ?? "" };
    if (holds) tests.push({ test: { ...check, ...(!isWhole(run) && { partial: true }), confirmed: true }, holds });
  }
  return (line) => {
    const last = telling(tests.flatMap(({ test, holds }) => (holds(line) ? test : [])));
    // An old line has been in place for many failures. One that a pass has answered says nothing about it.
    return last.at(-1)?.outcome === "passed" && !last.at(-1)?.partial ? last.slice(-1) : last;
  };
}

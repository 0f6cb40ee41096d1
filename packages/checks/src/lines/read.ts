import { editsFirst } from "./edits.ts";
import { among } from "./flags.ts";
import { movesContent } from "./moves.ts";
import { insideRoot, moveTo, normalPath } from "./paths.ts";
import { type Check, NO_SIGNS, type Reading, type ReadingOptions } from "./reading.ts";
import { recognise } from "./recognise.ts";
import type { Run } from "./run.ts";
import { variableSelects } from "./selection.ts";
import { outputOf } from "./shell/output.ts";
import { Unreadable } from "./shell/syntax.ts";
import { type Step, stepsOf } from "./shell/walk.ts";
import { signsOf } from "./signs.ts";

const INCIDENTAL = "cd pushd popd export unset source . set echo printf true : exit wait trap sleep";
const NOTHING = { provesPass: false, provesFailure: false };

interface Ran {
  step: Step;
  runs: Run[];
  last: boolean;
}

function checkOf({ step, runs, last }: Ran, run: Run, root: string): Check {
  const { family, runner, args, dry } = run;
  const dir = run.dirs.reduce((from, to) => moveTo(from, to, root), step.dir);
  const variables = new Map(step.env.map((entry) => [entry.slice(0, entry.indexOf("=")), entry]));
  const alone = runs.every((other) => other === run || / clean$/.test(other.runner));
  return {
    family,
    runner,
    args,
    env: [...variables.values()],
    dir: insideRoot(dir, root),
    filtered: !dry && (run.filtered || (family === "test" && [...variables.values()].some(variableSelects))),
    narrowed: run.narrowed || step.narrowed,
    dry,
    exit: { provesPass: step.place.pass && !run.lenient, provesFailure: step.place.failure && alone },
    output: outputOf(step.place),
    detached: step.place.detached,
    signs: signsOf(step, run, last),
  };
}

/** The check that stands for a whole line in which no family was found. */
function wholeLine(ran: Ran[], root: string): Check | undefined {
  const named = ran.filter(({ step }) => step.program !== "");
  const active = named.filter(({ step }) => !among(INCIDENTAL, step.program));
  const own = active.filter(({ step }) => !step.place.substituted);
  const main = own.findLast(({ step }) => !step.place.piped) ?? own[0] ?? named.at(-1) ?? ran[0];
  const run = main?.runs.at(-1);
  if (!main || !run) return undefined;
  const check = checkOf(main, run, root);
  const plain = ran.every(({ step }) => step.place.plain || step.place.substituted) && !main.step.place.substituted;
  const { lines, timed } = check.signs;
  return {
    ...check,
    signs: { ...NO_SIGNS, lines, timed },
    exit: plain ? { provesPass: check.exit.provesPass, provesFailure: true } : NOTHING,
  };
}

function unread(line: string, dir: string | null): Reading {
  const [runner = "", ...args] = line.trim().split(/\s+/);
  const traits = { filtered: false, narrowed: false, dry: false, detached: false, signs: NO_SIGNS };
  const check: Check = { family: "other", runner, args, env: [], dir, ...traits, exit: NOTHING, output: "filtered" };
  return { checks: [check], movesContent: line.trim() !== "", editsFirst: null, formatter: null, echoed: [] };
}

function formatterOf(ran: Ran[]): string | null {
  const run = ran.flatMap(({ runs }) => runs).find(({ formats, dry }) => formats && !dry);
  return run
    ? [run.runner, ...run.args.filter((arg) => among("--write --fix --apply -w -i -a -A", arg))].join(" ")
    : null;
}

/** What a shell line runs, and what its exit code and output can prove. What cannot be followed proves nothing. */
export function readCommand(line: string, options: ReadingOptions): Reading {
  const root = normalPath(options.root);
  const start = normalPath(`${root}/${options.dir}`);
  let steps: Step[] = [];
  try {
    steps = stepsOf(line.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"), start, root);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  const last = steps.findLastIndex(({ place }) => !place.piped);
  const ran = steps.map((step, at) => ({
    step,
    runs: recognise(step, options.families),
    last: at >= last,
  }));
  const known = ran.flatMap((each) =>
    each.runs.filter(({ family }) => family !== "other").map((run) => checkOf(each, run, root)),
  );
  const first = known[0] ?? wholeLine(ran, root);
  if (!first) return unread(line, insideRoot(start, root));
  const checks = [first, ...known.slice(1)];
  const echoed = steps.flatMap(({ program, words }) => (program === "echo" ? words.slice(1).join(" ") : []));
  const leaves = checks.some(({ dir }) => dir === null) || steps.some(({ dir }) => insideRoot(dir, root) === null);
  return {
    checks,
    movesContent: leaves || steps.some(movesContent),
    editsFirst: leaves ? null : editsFirst(ran),
    formatter: formatterOf(ran),
    echoed,
  };
}

import { isSnapshot, isTestFile, isTestSetting } from "@agentpack/checks";
import { baseName } from "../../base/text/path.ts";
import type { Payload } from "../../model/events/all.ts";
import type { Bought } from "../../model/events/evidence.ts";
import { isDocumentation, isLog } from "../evidence/freshness.ts";
import { testsRun } from "../verdict/bought.ts";
import { essence, onlyGained, ownName, skips, testText, turnedOff } from "./test-text.ts";

type Run = Payload<"evidence">;

/** A file that differs between two runs. A side is null where the file is missing, and undefined where not read. */
export interface Edit {
  path: string;
  before?: string | null;
  after?: string | null;
}

/** An earlier run that the new one covers, and what has changed since. */
export interface Earlier {
  run: Run & { id: string };
  edits: Edit[];
  /** Nothing has, not even what is installed. */
  same: boolean;
}

const MAX_NAMED = 10;

const pathsOf = (edits: Edit[]): string[] => edits.slice(0, MAX_NAMED).map(({ path }) => path);

/** The files that a failed run's output points at, by a line number or beside a word for failure. */
export function filesBlamed(output: string): string[] {
  const names = output
    .split("\n")
    .filter((line) => line.length < 1000 && !/node_modules|site-packages|node:internal/.test(line))
    .flatMap((line) => {
      const blames = /\b(?:FAIL(?:ED)?|ERROR|not ok)\b/.test(line);
      const found = [...line.matchAll(/(?<![\w.-])([\w.-]+\.[a-z]{1,5})\b(:\d|", line \d|:line \d)?/g)];
      return found.flatMap(([, name = "", place]) => (place || (blames && isTestFile(name)) ? name : []));
    });
  return [...new Set(names)].slice(0, 2 * MAX_NAMED);
}

export const isBlamed = ({ blamed = [] }: Run, path: string): boolean =>
  blamed.includes(baseName(path).replace(/\.(?:snap|snapshot)$/, ""));

/** What became of each test that failed and no longer does, where its text can be found. */
function fates(failure: Run, run: Run, edits: Edit[]) {
  return (failure.failing ?? [])
    .filter((name) => !run.failing?.includes(name))
    .flatMap((test) => {
      const textIn = (file?: string | null) => (file ? testText(file, ownName(test)) : null);
      const homes = edits.filter(({ before }) => textIn(before) !== null);
      const home = homes.find(({ path }) => isBlamed(failure, path)) ?? (failure.blamed ? undefined : homes[0]);
      if (!home) return [];
      const was = textIn(home.before) ?? "";
      // It may have moved to another file.
      const now =
        textIn(home.after) ?? edits.map(({ before, after }) => !textIn(before) && textIn(after)).find(Boolean);
      const renamed = essence(home.after ?? "").includes(
        essence(was)
          .replace(essence(ownName(test)), "\0")
          .split("\0")[1] || "\0",
      );
      const edited = now && (skips(now) && !skips(was) ? "skipped" : essence(now) === essence(was) ? null : "edited");
      const kind: Bought["kind"] | null = now ? edited || null : renamed ? null : "gone";
      return { test, path: home.path, kind };
    });
}

function afterFailure({ run: failure, edits, same }: Earlier, run: Run): Omit<Bought, "since">[] {
  const tests = failure.failing?.slice(0, MAX_NAMED);
  const passed = run.outcome === "passed";
  if (same) return passed && String(failure.check?.env) === String(run.check?.env) ? [{ kind: "flaky", tests }] : [];
  const known = fates(failure, run, edits);
  const found: Omit<Bought, "since">[] = (["gone", "skipped", "edited"] as const).flatMap((kind) => {
    // A run that still fails may not have reached a test that was edited.
    const these = known.filter((fate) => fate.kind === kind && (passed || kind !== "edited" || run.failing));
    const paths = [...new Set(these.map(({ path }) => path))];
    return these.length > 0 ? { kind, tests: these.slice(0, MAX_NAMED).map(({ test }) => test), paths } : [];
  });
  if (!passed) return found;

  const isSetting = ({ path }: Edit) => isTestSetting(path) || path === run.check?.runner.replace(/^\.\//, "");
  const settings = edits.filter(isSetting);
  const code = edits.filter((edit) => !isSetting(edit) && !isDocumentation(edit.path) && !isLog(edit.path));
  const nothingElse = code.every(({ path }) => isTestFile(path));
  // Where a test's own text was not found, or nothing but tests changed, its whole file has to answer for it.
  const suspects = code.filter(({ path, before, after }) => {
    if (!isTestFile(path) || before === null || found.some(({ paths }) => paths?.includes(path))) return false;
    if (nothingElse)
      return found.length === 0 && (isBlamed(failure, path) || !code.some((one) => isBlamed(failure, one.path)));
    if (known.some((fate) => fate.path === path) || !isBlamed(failure, path)) return false;
    return isSnapshot(path) && !before ? true : !(before && after && onlyGained(before, after));
  });
  const moreSkipped = (run.counts?.skipped ?? 0) > (failure.counts?.skipped ?? 0);
  const fewer = (testsRun(run) ?? Infinity) < (testsRun(failure) ?? 0);
  if (suspects.length > 0) {
    // New tests can make up the count.
    const skipped =
      moreSkipped && (fewer || suspects.some(({ before, after }) => turnedOff(before ?? "", after ?? "")));
    const kind = skipped ? "skipped" : fewer && suspects.some(({ after }) => after === null) ? "gone" : "edited";
    found.push({ kind, tests, paths: pathsOf(suspects) });
  }
  return settings.length > 0 ? [...found, { kind: "setting", paths: pathsOf(settings) }] : found;
}

/** A script that only gained words, and runs more tests for it, has bought nothing. */
function changedScript({ run: earlier }: Earlier, run: Run): Omit<Bought, "since">[] {
  const [was, now] = [earlier.covers?.script, run.covers?.script];
  if (!was || !now || was === now || earlier.check?.runner !== run.check?.runner) return [];
  const grew = was.split(/\s+/).every((word) => now.split(/\s+/).includes(word));
  return grew && (testsRun(run) ?? 0) > (testsRun(earlier) ?? Infinity) ? [] : [{ kind: "script", was, now }];
}

function fewerTests({ run: earlier, edits }: Earlier, run: Run): Omit<Bought, "since">[] {
  const [ran, now] = [testsRun(earlier), testsRun(run)];
  if (ran === undefined || now === undefined || now >= ran || edits.length === 0) return [];
  const likely = edits.filter(({ path }) => isTestFile(path) || isTestSetting(path));
  return [{ kind: "fewer", was: ran, now, paths: pathsOf(likely.length > 0 ? likely : edits) }];
}

/** A script or setting that changed after a failure, and runs fewer tests, may have left out those that failed. */
function withCut(bought: Bought, failures: Earlier[], run: Run): Bought {
  const failure = failures.find(({ run }) => run.id === bought.since)?.run;
  const ran = failure?.counts?.failed ? testsRun(failure) : undefined;
  const now = bought.kind === "script" ? (testsRun(run) ?? 0) : bought.kind === "setting" ? testsRun(run) : undefined;
  return ran !== undefined && now !== undefined && now < ran ? { ...bought, cutFrom: ran } : bought;
}

/** What a test run bought, against the `failures` that it covers and the `previous` run of the same tests. */
export function boughtBy(run: Run, failures: Earlier[], previous: Earlier | undefined): Bought[] {
  const since = (earlier: Earlier, found: Omit<Bought, "since">[]) =>
    found.map((one) => ({ ...one, since: earlier.run.id }));
  const found = failures.flatMap((failure) => since(failure, afterFailure(failure, run)));
  if (previous && run.outcome === "passed") {
    found.push(...since(previous, changedScript(previous, run)));
    const explained = found.some(({ kind }) => kind === "gone" || kind === "skipped");
    if (!explained) found.push(...since(previous, fewerTests(previous, run)));
  }
  // Several spellings of one failure are one piece of news.
  return [...new Map(found.map((one) => [`${one.kind} ${one.paths}`, withCut(one, failures, run)])).values()];
}

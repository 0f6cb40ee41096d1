import { type FileDiff, isTestFile, isTestSetting } from "@agentpack/core";
import { type Reach, wordsOf } from "./reach.ts";

const TEST_SCRIPT = /^(?:(?:pre|post)?test(?:[:-].*)?|test[A-Z]\w*|scripts)$/;
const JSON_PAIR = /"((?:[^"\\\n]|\\.)*)"\s*:\s*("(?:[^"\\\n]|\\.)*"|\S)/g;
const TEST_TARGET = /^[+-](?:test *:|\t.*\b(?:test|pytest)\b)/m;

export const looksLikeTest = (path: string): boolean => isTestFile(path) || isTestSetting(path);

export interface Guard extends Reach {
  /** The test writer's files. */
  tests: string[];
  /** The files that the plan means to change. */
  planned: string[];
}

/** Compares the scripts on both sides of a patch of `package.json`, apart from words that name one of `added`. */
function changesScripts(patch: string, { scripts }: Guard, added: string[]): boolean {
  const counts = (name: string) =>
    TEST_SCRIPT.test(name) || scripts.has(name) || scripts.has(name.replace(/^(?:pre|post)/, ""));
  const isAdded = (word: string) =>
    added.some(
      (path) => `/${path}`.endsWith(`/${wordsOf(word)[0]?.replace(/^\.\//, "")}`) && wordsOf(word).length === 1,
    );
  function side(mark: string): string {
    const lines = patch.split("\n").flatMap((line) => (line[0] === mark || line[0] === " " ? line.slice(1) : []));
    const pairs = [...lines.join("\n").matchAll(JSON_PAIR)].filter(([, name = ""]) => counts(name));
    const kept = (value: string) =>
      value
        .replace(/^"|"$/g, "")
        .split(" ")
        .filter((word) => !isAdded(word));
    return pairs
      .map(([, name, value = ""]) => [name, ...kept(value)].join(" "))
      .sort()
      .join("\n");
  }
  return side("-") !== side("+");
}

function isRunner({ path, change, patch = "" }: FileDiff, guard: Guard, added: string[] = []): boolean {
  if (/(?:^|\/)\.npmrc$/.test(path)) return true;
  if (change === "added") return false;
  // A file that the plan changes may be the code under test.
  if (guard.named.has(path) && (guard.shell.has(path) || !guard.planned.includes(path))) return true;
  if (/(?:^|\/)package\.json$/.test(path)) return change === "removed" || changesScripts(patch, guard, added);
  return (
    /(?:^|\/)Makefile$/.test(path) && guard.named.has(path.replace(/Makefile$/, "make")) && TEST_TARGET.test(patch)
  );
}

/** A rename counts as a removal and an addition, and both of its paths go back. */
function among(changes: FileDiff[], counts: (change: FileDiff) => boolean): string[] {
  return changes.flatMap((change) => {
    const { path, from } = change;
    if (!from) return counts(change) ? [path] : [];
    return counts({ path: from, change: "removed" }) || counts({ path, change: "added" }) ? [from, path] : [];
  });
}

/** The test writer's changes to what the test command runs. A script may gain the name of a new test file. */
export function runnerAmong(changes: FileDiff[], guard: Guard): string[] {
  const added = changes.flatMap(({ path, change }) => (change === "added" && isTestFile(path) ? path : []));
  return among(changes, (change) => !change.ignored && isRunner(change, guard, added));
}

/**
 * The changes since the freeze that could turn the verdict without meeting the request: to the writer's tests, to any
 * test that was there, to a runner's settings, and to what the test command runs. A new test is allowed.
 */
export function frozenAmong(changes: FileDiff[], guard: Guard): string[] {
  return among(changes, (diff) => {
    const { path, change, ignored } = diff;
    if (guard.tests.includes(path)) return true;
    if (ignored) return false;
    return isTestSetting(path) || (change !== "added" && isTestFile(path)) || isRunner(diff, guard);
  });
}

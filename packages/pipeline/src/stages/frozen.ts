import type { FileDiff } from "@agentpack/core";

const TEST_FILE =
  /(?:^|\/)(?:tests?|__tests__|__snapshots__|specs?|testdata|e2e)\/|(?:^|[/._-])(?:tests?|specs?)\.\w+$|(?:^|\/)test[_-][^/]*$|[a-z](?:Tests?|Spec)\.\w+$/;
const TEST_SETTINGS =
  /(?:^|\/)(?:(?:vitest|jest|playwright|karma)\.(?:config|conf|setup|workspace)\.\w+|\.mocharc\.\w+|conftest\.py|pytest\.ini|tox\.ini|phpunit\.xml|\.rspec|\.npmrc)$/;
/** A line of `package.json` that says how the tests run. */
const TEST_SCRIPT = /^[+-].*?"((?:pre|post)?test(?:[:-][^"]*)?|test[A-Z]\w*)"\s*:\s*("(?:[^"\\]|\\.)*"|.*)/gm;
const TEST_TARGET = /^[+-](?:test *:|\t.*\b(?:test|pytest)\b)/m;

export const looksLikeTest = (path: string): boolean => TEST_FILE.test(path) || TEST_SETTINGS.test(path);

/** A line that only gained or lost a comma is on both sides of the diff. */
function changesTestScript(patch: string): boolean {
  const side = (mark: string) =>
    [...patch.matchAll(TEST_SCRIPT)].flatMap(([line, name, value]) => (line[0] === mark ? `${name} ${value}` : []));
  return side("-").sort().join("\n") !== side("+").sort().join("\n");
}

/**
 * The changes since the freeze that could turn the verdict without meeting the request: to the writer's tests, to any
 * test that was there, to a runner's settings, and to what the test command runs. A new test is allowed.
 */
export function frozenAmong(changes: FileDiff[], tests: string[], command: string): string[] {
  const named = command.split(/[\s=;&|]+/).map((word) => word.replace(/^["']?(?:\.\/)?|["']$/g, ""));
  const isFrozen = (path: string, isNew: boolean, patch = "") =>
    tests.includes(path) ||
    TEST_SETTINGS.test(path) ||
    (!isNew && TEST_FILE.test(path)) ||
    (named.includes(path) && /\.(?:sh|bash|bat|cmd|ps1)$|^[^.]*$/.test(path)) ||
    (/(?:^|\/)package\.json$/.test(path) && !isNew && changesTestScript(patch)) ||
    (path === "Makefile" && named.includes("make") && TEST_TARGET.test(patch));
  return changes.flatMap(({ path, from, change, patch, ignored }) => {
    if (ignored && !tests.includes(path)) return [];
    if (from) return isFrozen(from, false) || isFrozen(path, true) ? [from, path] : [];
    return isFrozen(path, change === "added", patch) ? [path] : [];
  });
}

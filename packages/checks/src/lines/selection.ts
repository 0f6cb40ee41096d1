import { among, type Flag } from "./flags.ts";

// The tables cannot list every flag of every runner and plugin, so a flag or variable is also read by its name.

const SELECTS = `ignore ignores exclude excludes skip deselect select only include filter filters grep match pattern
  patterns regex tag tags group groups suite suites testsuite category shard shards split splits partition changed since
  affected related stale failed failing failures staged`.replace(/\s+/g, " ");
/** A name with one of these is about how the run is done or reported. */
const OTHERWISE = `coverage cov cache scripts engines lib forbid allow no show report reporter log logs output errors
  warnings imports root ignored unknown install snapshot snapshots watch print`.replace(/\s+/g, " ");
const SELECTING_VARIABLE = /^(?:TESTS?|SPECS?|TESTOPTS|SPEC_OPTS|TEST_?ARGS|TESTBRIDGE_TEST_ONLY)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .split(/[-_.]/);

function selects(name: string): boolean {
  const words = wordsOf(name.replace(/^-D/, ""));
  return words.some((word) => among(SELECTS, word)) && !words.some((word) => among(OTHERWISE, word));
}

/** `--ignore`, `--testPathIgnorePatterns`, `--exclude-group`, `-Dsurefire.excludes` and their kin. */
export const flagSelects = ({ name, value }: Flag): boolean =>
  value !== "false" && value !== ".gitignore" && selects(name);

/** `GTEST_FILTER=…`, `TEST=… rake test` or `SKIP_SLOW=1`, but not `CI=1` or `TEST=true`. */
export function variableSelects(entry: string): boolean {
  const name = entry.slice(0, entry.indexOf("="));
  const value = entry.slice(name.length + 1);
  if (/^(?:0|false|)$/i.test(value)) return false;
  return SELECTING_VARIABLE.test(name) ? !/^(?:1|true)$/i.test(value) : selects(name);
}

const USUAL_SETTINGS =
  /^(?:\.\/)?(?:\w+\.config\.\w+|\.\w+rc(?:\.\w+)?|(?:pytest|tox)\.ini|setup\.cfg|(?:package|deno)\.jsonc?|pyproject\.toml|phpunit\.xml(?:\.dist)?|(?:GNUm|[Mm])akefile)$/;

/** A settings file such as `jest.e2e.config.js` stands for another suite than the project's own. */
export const namesOtherSettings = (path: string): boolean => /[./]/.test(path) && !USUAL_SETTINGS.test(path);

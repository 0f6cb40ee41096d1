import { type Format, fromTotal, sum, tally } from "../format.ts";

const PYTEST_SUMMARY =
  /^(?:=+ )?(?:no tests ran|\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;

export const PYTHON: Format[] = [
  {
    tool: "pytest",
    family: "test",
    start: /^=+ test session starts =+$/,
    progress: /^(?:\S+\.py )?[.sxXFE]+ +\[ *\d+%\]$/,
    failure:
      /^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?$|^(\S+\.py::.+) (?:FAILED|ERROR)(?: +\[ *\d+%\])?$|^=+ (?:FAILURES|ERRORS) =+$/,
    veto: /^(?:FAIL Required test coverage|ERROR: Coverage failure|INTERNALERROR>)/,
    interrupted:
      /^!+ (?:KeyboardInterrupt|Interrupted|_pytest\.outcomes\.Exit)|^\S+:\d+: KeyboardInterrupt$|^\(to show a full traceback on KeyboardInterrupt/,
    summary(line) {
      if (!PYTEST_SUMMARY.test(line)) return undefined;
      return line.includes("subtests failed") ? { ...tally(line), verdict: "failed" } : tally(line);
    },
  },
  {
    tool: "unittest",
    family: "test",
    failure: /^(?:FAIL|ERROR): (\w+ \([\w.]+\))|^FAILED \((?:failures|errors|skipped|expected|unexpected)/,
    summary(line, near) {
      if (!/^(?:OK|FAILED|NO TESTS RAN)(?: \(.+\))?$/.test(line)) return undefined;
      const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(near(-1) || near(-2))?.[1];
      if (!total) return undefined;
      const failed = sum(line, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
      return fromTotal(Number(total), failed, sum(line, /(?:skipped|expected failures)=(\d+)/g));
    },
  },
  {
    tool: "ruff",
    family: "lint",
    only: /^All checks passed!$|\.pyi?:\d+:\d+|^\[\*\] \d+ fixable/,
    failure: /^\S+\.pyi?:\d+:\d+: [A-Z]+\d{3,4} (?!.*\(fixed\))/,
    summary(line, near) {
      if (line === "All checks passed!") {
        return { verdict: near(-1).includes("No Python files found") ? "none-ran" : "passed" };
      }
      const found = /^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$/.exec(line);
      return found ? { failed: Number(found[2] ?? found[1]), verdict: "passed" } : undefined;
    },
  },
  {
    tool: "mypy",
    family: "typecheck",
    failure: /^\S+\.pyi?:\d+(?::\d+)?: error: /,
    summary(line) {
      if (/^Success: no issues found in \d+ source files?$/.test(line)) return { verdict: "passed" };
      return /^Found \d+ errors? in \d+ files? \(/.test(line) ? { failed: tally(line).failed } : undefined;
    },
  },
  {
    tool: "pyright",
    family: "typecheck",
    failure: /^ +\S.*\.pyi?:\d+:\d+ - error: /,
    summary: (line) =>
      /^\d+ errors?, \d+ warnings?, \d+ (?:informations?|notes?)$/.test(line)
        ? { failed: tally(line).failed, verdict: "passed" }
        : undefined,
  },
];

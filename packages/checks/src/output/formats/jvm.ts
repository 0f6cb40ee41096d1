import { type Format, fromTotal, sum, tally } from "../format.ts";

export const JVM: Format[] = [
  {
    tool: "maven surefire",
    family: "test",
    piecewise: true,
    progress: /^\[INFO\] (?: T E S T S|Running [\w.$]+)$/,
    failure: /^\[ERROR\] (?!Tests run)(\S+)(?: --)? +Time elapsed.*<<< (?:FAILURE|ERROR)!|^\[ERROR\] Tests run: /,
    veto: /^\[ERROR\] Failed to execute goal \S*(?:surefire|failsafe)/,
    summary(line) {
      if (/^\[INFO\] (?:No tests to run|Tests are skipped)\.$/.test(line)) return { verdict: "none-ran" };
      const run = /^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)(?:, Flakes: \d+)?$/.exec(
        line,
      );
      return run ? fromTotal(Number(run[1]), sum(line, /(?:Failures|Errors): (\d+)/g), Number(run[2])) : undefined;
    },
  },
  {
    tool: "maven",
    family: "build",
    veto: /^\[INFO\] BUILD FAILURE$|^\[ERROR\] COMPILATION ERROR/,
    summary: (line) => (line === "[INFO] BUILD SUCCESS" ? { verdict: "passed" } : undefined),
  },
  {
    // Gradle counts tests only when some fail, so its output never shows that a test ran and passed.
    tool: "gradle",
    family: "test",
    failure: /^([\w.$]+ > .+) FAILED$|^> Task \S*:\w*[tT]est FAILED$/,
    summary(line) {
      if (/^> Task \S*:test NO-SOURCE$/.test(line)) return { verdict: "none-ran" };
      const total = /^(\d+) tests? completed, \d+ failed/.exec(line)?.[1];
      if (!total) return undefined;
      const { failed, skipped } = tally(line);
      return fromTotal(Number(total), failed, skipped);
    },
  },
  {
    tool: "gradle",
    family: "build",
    veto: /^BUILD FAILED in \d/,
    summary: (line) => (/^BUILD SUCCESSFUL in \d/.test(line) ? { verdict: "passed" } : undefined),
  },
];

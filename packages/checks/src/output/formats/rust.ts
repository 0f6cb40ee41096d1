import { type Format, tally } from "../format.ts";

const COMPILER: Pick<Format, "failure" | "summary"> = {
  failure: /^error\[E\d+\]: |^error: could not compile /,
  summary: (line) =>
    /^ +Finished `?(?:dev|release)`? .*target\(s\) in /.test(line) ? { verdict: "passed" } : undefined,
};
const CHECKING = /^ +Checking \S+ v\d|clippy::/;

export const RUST: Format[] = [
  {
    tool: "cargo test",
    family: "test",
    piecewise: true,
    progress: /^running \d+ tests?$|^ +Running (?:unittests )?\S+\.rs \(|^ +Doc-tests \S+$/,
    failure: /^test (.+) \.\.\. FAILED$|^---- (.+) stdout ----$|^error: could not compile .*test\)/,
    veto: /^error: (?:(?:doc)?test failed, to rerun|\d+ targets? failed)/,
    summary(line) {
      if (!/^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed; \d+ ignored;/.test(line)) return undefined;
      return line.includes("FAILED") ? { ...tally(line), verdict: "failed" } : tally(line);
    },
  },
  {
    tool: "cargo nextest",
    family: "test",
    start: /^ +Starting \d+ tests? across \d+ binar/,
    failure: /^ +(?:FAIL|TIMEOUT|SIG[A-Z]+) \[ *[\d.]+s\] (?:\(.+?\) )?(.+)/,
    namesFollow: true,
    veto: /^error: test run failed/,
    summary(line) {
      const run = /^ +Summary \[ *[\d.]+s\] \d+(\/\d+)? tests? run: /.exec(line);
      if (!run) return undefined;
      return run[1] ? { ...tally(line), verdict: "incomplete" } : tally(line);
    },
  },
  { tool: "cargo build", family: "build", ...COMPILER },
  // A clean `cargo check` and a clean clippy print the same lines.
  { tool: "clippy", family: "lint", only: CHECKING, ...COMPILER },
  { tool: "cargo check", family: "typecheck", only: CHECKING, ...COMPILER },
];

import { around, type Format, type Near, type Summary, sum, tally } from "../format.ts";

/** TAP and spec print the same eight closing lines, each behind its own mark. */
function nodeSummary(line: string, near: Near): Summary | undefined {
  if (!/^[#ℹ] fail \d+$/.test(line) || !/^[#ℹ] pass \d+$/.test(near(-1))) return undefined;
  const block = around(near, -1, 3);
  const counts = {
    passed: sum(block, /^. pass (\d+)$/gm),
    failed: sum(block, /^. (?:fail|cancelled) (\d+)$/gm),
    skipped: sum(block, /^. (?:skipped|todo) (\d+)$/gm),
  };
  return /^[#ℹ] cancelled \d+$/.test(near(1)) ? counts : { ...counts, verdict: "incomplete" };
}

export const JAVASCRIPT: Format[] = [
  {
    tool: "node --test",
    family: "test",
    start: /^TAP version \d+$/,
    failure:
      /^ *not ok \d+(?!.* # (?:TODO|SKIP))(?: - (.*)| .*)?$|^✖ (?!.* # )(.+) \([\d.]+ms\)$|^[#ℹ] (?:fail|cancelled) [1-9]\d*$/,
    name: /^ +✖ (.+) \([\d.]+ms\)$/,
    namesFollow: true,
    veto: /^[#ℹ] Error: [\d.]+% \w+ coverage does not meet/,
    hollow: /^(?:ok \d+ -|✔) (?:\S+|(?:\/|[A-Z]:\\).+)\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$/,
    summary: nodeSummary,
  },
  {
    tool: "vitest",
    family: "test",
    start: /^ (?:RUN|DEV|RERUN) {2}\S/,
    progress: /^std(?:out|err) \| \S|^ [✓❯↓] .+ \(\d+ tests?\b/,
    failure: /^ FAIL {2}(.+?)(?: \[ .+ \])?$|^ ❯ .+ \(\d+ tests? \| \d+ failed|^ +(?:Test Files|Tests) {2}\d+ failed/,
    veto: /^ +Errors {2}\d+ errors?$|^⎯+ (?:Unhandled Errors?|Startup Error) ⎯|^ERROR: Coverage for .+ does not meet/,
    summary(line, near) {
      if (/^No test files found, exiting/.test(line)) return { verdict: "none-ran" };
      if (!/^ +Tests {2}(?:\d+ \w.*\(\d+\)|no tests)$/.test(line)) return undefined;
      const counts = tally(line);
      const files = tally(near(-1));
      const ended = (text: string, { passed, failed, skipped }: typeof counts): boolean =>
        passed + failed + skipped + sum(text, /(\d+) expected fail/g) >= sum(text, /\((\d+)\)$/g);
      const closed = /^ +Test Files {2}/.test(near(-1)) && /^ +Start at {2}/m.test(around(near, 1, 3));
      return closed && ended(line, counts) && ended(near(-1), files) ? counts : { ...counts, verdict: "incomplete" };
    },
  },
  {
    tool: "jest",
    family: "test",
    progress: /^(?:PASS|FAIL) .*\.[cm]?[jt]sx?(?: \(.+\))?$/,
    failure: /^FAIL .*\.[cm]?[jt]sx?(?: \(.+\))?$|^(?:Test Suites|Tests): +\d+ failed/,
    name: /^ {2}● (?!Console$|Test suite failed to run$)(.+)/,
    veto: /^Jest: .*(?:threshold|[Cc]overage data)/,
    interrupted: /^Test run was interrupted/,
    summary(line, near) {
      if (/^No tests found(?:, exiting| related)/.test(line)) return { verdict: "none-ran" };
      if (!/^Tests: +(?:\d+ \w+, )*\d+ total$/.test(line)) return undefined;
      const closed = /^Test Suites: /.test(near(-1)) && /^Snapshots: /.test(near(1));
      return closed ? tally(line) : { ...tally(line), verdict: "incomplete" };
    },
  },
  {
    tool: "mocha",
    family: "test",
    only: /^ {2}\d+ (?:passing \(\d+\w+\)|failing)$/,
    name: /^ {2,}\d+\) (.+)/,
    veto: /^ {2}[1-9]\d* failing$/,
    summary(line, near) {
      if (!/^ {2}\d+ passing \(\d+\w+\)$/.test(line)) return undefined;
      const block = around(near, 0, 2);
      return {
        passed: sum(line, /(\d+) passing/g),
        failed: sum(block, /^ {2}(\d+) failing$/gm),
        skipped: sum(block, /^ {2}(\d+) pending$/gm),
      };
    },
  },
  {
    tool: "playwright",
    family: "test",
    start: /^Running \d+ tests? using \d+ workers?/,
    name: /^ {4}((?:\[.+\] › )?\S+:\d+:\d+ › .+?)(?: ─+)?$/,
    veto: /^ {2}\d+ failed$|^ {2}\d+ errors? (?:was|were) not a part of any test/,
    interrupted: /^ {2}\d+ (?:interrupted|did not run)$/,
    summary(line, near) {
      if (/^Error: No tests found\.?$/.test(line)) return { verdict: "none-ran" };
      const isLast = /^ {2}\d+ skipped$/.test(line) && !/^ {2}\d+ (?:passed|did not run)/.test(near(1));
      if (!isLast && !/^ {2}\d+ passed \([\d.]+\w+\)$/.test(line)) return undefined;
      // Failures are listed above the passes, so the block counts only when the blank line that opens it is there.
      let top = 0;
      while (top > -200 && /^ {2}\d+ (?:failed|interrupted|flaky|skipped|did not run)$|^ {4}\S/.test(near(top - 1))) {
        top--;
        if (isLast && near(top).endsWith("skipped")) break;
      }
      const counts = around(near, top, 0).match(/^ {2}\d+ \w+/gm) ?? [];
      return { ...tally(counts.join()), whole: near(top - 1) === "" };
    },
  },
  {
    tool: "bun test",
    family: "test",
    start: /^bun test v\d/,
    failure: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/,
    veto: /^# Unhandled error between tests/,
    summary(line, near) {
      if (/^(?:No tests found!|error: (?:0 test files matching|regex .* matched 0))/.test(line)) {
        return { verdict: "none-ran" };
      }
      if (!/^Ran \d+ tests? across \d+ files?\./.test(line)) return undefined;
      const block = around(near, -8, -1);
      if (!/^ +\d+ pass$/m.test(block) || !/^ +\d+ fail$/m.test(block)) {
        // What `tail -3` leaves: nothing failed, and some test ran.
        const passed = /^ *0 fail\n +[1-9]\d* expect\(\) calls$/.test(around(near, -2, -1));
        return { verdict: passed ? "passed" : "incomplete" };
      }
      return {
        passed: sum(block, /^ +(\d+) pass$/gm),
        failed: sum(block, /^ +(\d+) fail$/gm) || sum(block, /^ +(\d+) errors?$/gm),
        skipped: sum(block, /^ +(\d+) (?:skip|todo)$/gm),
      };
    },
  },
  {
    tool: "deno test",
    family: "test",
    progress: /^running \d+ tests? from \S/,
    failure: /^ *(\S.*) \.\.\. FAILED \(\d+\S*s\)$/,
    veto: /^error: Test failed\b/,
    summary(line) {
      if (/^error: No test modules found/.test(line)) return { verdict: "none-ran" };
      if (!/^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.*\)$/.test(line)) return undefined;
      return line.startsWith("ok") ? tally(line) : { ...tally(line), verdict: "failed" };
    },
  },
  {
    tool: "ava",
    family: "test",
    failure: /^ {2}✘ \[fail\]: (.+)/,
    veto: /^ {2}\d+ (?:tests? failed|hooks? failed|uncaught exceptions?|unhandled rejections?)$|^ {2}✘ (?:Timed out|No tests found in|\S+ exited)/,
    interrupted: /^ {2}\d+ tests? remained pending/,
    summary(line, near) {
      if (/^ {2}✘ Couldn.t find any (?:files to test|matching tests)/.test(line)) return { verdict: "none-ran" };
      const isCount = (text: string): boolean => /^ {2}\d+ tests? (?:passed|failed|skipped|todo)$/.test(text);
      if (!isCount(line) || isCount(near(-1))) return undefined;
      const { passed, failed, skipped } = tally([0, 1, 2, 3].map(near).filter(isCount).join());
      // After a failure ava leaves the passes uncounted.
      return failed ? { failed, skipped } : { passed, failed, skipped };
    },
  },
];

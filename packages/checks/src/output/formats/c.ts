import { type Format, fromTotal, OUTSIDE, sum } from "../format.ts";

export const C: Format[] = [
  {
    tool: "ctest",
    family: "test",
    start: /^Test project \S/,
    failure:
      /^ *\d+\/\d+ Test +#\d+: (\S+) \.* *\*\*\*(?:Failed|Exception|Timeout)|^\s+\d+ - (\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted|Not Run)\)/,
    namesFollow: true,
    veto: /^Errors while running CTest/,
    summary(line, near) {
      if (line === "No tests were found!!!") return { verdict: "none-ran" };
      const run = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/.exec(line);
      if (!run) return undefined;
      // Skipped tests are counted as passed, and named below.
      let skipped = 0;
      for (
        let offset = 1;
        !/^(?:\d+% tests passed|Test project )/.test(near(offset)) && near(offset) !== OUTSIDE;
        offset++
      ) {
        if (/^\s+\d+ - .+ \(Skipped\)/.test(near(offset))) skipped++;
      }
      return fromTotal(Number(run[2]), Number(run[1] ?? 0), skipped);
    },
  },
  {
    tool: "googletest",
    family: "test",
    start: /^\[={10}\] Running \d+ tests? from /,
    failure: /^\[ {2}FAILED {2}\] (?:([\w/]+\.[\w/]+)|\d+ tests?, listed)/,
    namesFollow: true,
    summary(line, near) {
      const passed = /^\[ {2}PASSED {2}\] (\d+) tests?\.$/.exec(line)?.[1];
      if (!passed) return undefined;
      const total = /^\[={10}\] (\d+) tests? from .* ran\./.exec(near(-1))?.[1];
      if (!total) return { passed: Number(passed), verdict: "incomplete" };
      const skipped = sum(near(1), /^\[ {2}SKIPPED \] (\d+) tests?/g);
      return { passed: Number(passed), failed: Math.max(0, Number(total) - Number(passed) - skipped), skipped };
    },
  },
  {
    tool: "cc",
    family: "build",
    failure:
      /^\S+\.(?:[ch](?:pp|xx)?|cc|hh|mm?):\d+(?::\d+)?: (?:fatal )?error: |^(?:collect2|clang(?:\+\+)?): error: /,
  },
];

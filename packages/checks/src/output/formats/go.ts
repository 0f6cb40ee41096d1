import type { Format } from "../format.ts";

const DIAGNOSTIC = /^(?:vet: )?\S+\.go:\d+:\d+: /;

export const GO: Format[] = [
  {
    tool: "go test",
    family: "test",
    piecewise: true,
    progress: /^=== RUN {3}\S/,
    failure: /^ *--- FAIL: (\S+)|^FAIL$/,
    // Seen only with -v, where a package whose tests were all skipped still ends in `ok`.
    ran: { passed: /^--- PASS: /, failed: /^--- FAIL: /, skipped: /^--- SKIP: / },
    summary(line) {
      if (/^FAIL\s+\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])$/.test(line)) return { verdict: "failed" };
      if (/^\?\s+\S+\s+\[no test files\]$/.test(line)) return { verdict: "none-ran" };
      if (!/^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?:\s|$)/.test(line)) return undefined;
      return { verdict: line.includes("[no tests to run]") ? "none-ran" : "passed" };
    },
  },
  // The compiler and vet word their findings alike, and say nothing when they pass.
  { tool: "go build", family: "build", failure: DIAGNOSTIC },
  { tool: "go vet", family: "lint", failure: DIAGNOSTIC },
];

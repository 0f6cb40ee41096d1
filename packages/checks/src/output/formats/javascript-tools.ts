import { around, type Format } from "../format.ts";

export const JAVASCRIPT_TOOLS: Format[] = [
  {
    tool: "eslint",
    family: "lint",
    failure: /^ +\d+:\d+ +error {2}\S/,
    veto: /^ESLint found too many warnings|^Oops! Something went wrong!/,
    summary(line) {
      const errors = /^✖ \d+ problems? \((\d+) errors?, \d+ warnings?\)$/.exec(line)?.[1];
      // Whether warnings fail the run depends on a flag that the output need not show.
      return errors ? { failed: Number(errors), verdict: "incomplete" } : undefined;
    },
  },
  {
    tool: "biome",
    family: "lint",
    veto: /^ +[×✖] Some (?:errors|warnings) were emitted/,
    summary(line, near) {
      const files = /^Checked (\d+) files? in \S+\. (?:No fixes applied|Fixed \d+ files?)\.$/.exec(line)?.[1];
      if (!files) return undefined;
      const failed = Number(/^Found (\d+) errors?\.$/m.exec(around(near, 1, 2))?.[1] ?? 0);
      return { failed, verdict: files === "0" ? "none-ran" : "passed" };
    },
  },
  {
    tool: "tsc",
    family: "typecheck",
    failure: /^(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /,
    summary(line) {
      const errors = /^Found (\d+) errors? in (?:\d+ files\.|the same file|\S+:\d+$)/.exec(line)?.[1];
      return errors ? { failed: Number(errors) } : undefined;
    },
  },
  {
    tool: "vite",
    family: "build",
    start: /^vite v\S+ building /,
    veto: /^error during build:|^[✗x] Build failed in /,
    summary: (line) => (/^✓ built in [\d.]+\w+/.test(line) ? { verdict: "passed" } : undefined),
  },
  {
    tool: "tsup",
    family: "build",
    piecewise: true,
    progress: /^(?:ESM|CJS|IIFE|DTS) Build start$/,
    failure: /^(?:ESM|CJS|IIFE|DTS) Build (?:failed|error)/,
    summary: (line) => (/^(?:ESM|CJS|IIFE|DTS) \S+ Build success in /.test(line) ? { verdict: "passed" } : undefined),
  },
];

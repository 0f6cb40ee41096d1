import { type Format, fromTotal, tally } from "../format.ts";

export const RUBY: Format[] = [
  {
    tool: "rspec",
    family: "test",
    failure: /^rspec '?\.\/\S+ # (.+)|^ +Failure\/Error:/,
    namesFollow: true,
    interrupted: /^RSpec is shutting down/,
    summary(line, near) {
      const total = /^(\d+) examples?, \d+ failures?(?:, \d+ .+)?$/.exec(line)?.[1];
      if (!total) return undefined;
      const { failed, skipped } = tally(line);
      const counts = fromTotal(Number(total), failed, skipped);
      return /^Finished in /.test(near(-1)) ? counts : { ...counts, verdict: "incomplete" };
    },
  },
  {
    tool: "minitest",
    family: "test",
    start: /^Run options: .*--seed \d+/,
    failure: /^([\w:]+#test_.*?)(?: \[.+:\d+\])?:$/,
    interrupted: /^Interrupted\. Exiting/,
    summary(line) {
      const total = /^(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/.exec(line)?.[1];
      if (!total) return undefined;
      const { failed, skipped } = tally(line);
      return fromTotal(Number(total), failed, skipped);
    },
  },
  {
    tool: "rubocop",
    family: "lint",
    failure: /^\S+:\d+:\d+: [CWEF]: (?!\[Corrected\])/,
    summary(line) {
      const found = /^(\d+) files? inspected, (no|\d+) offenses? detected(?:, (\d+) offenses? corrected)?/.exec(line);
      if (!found) return undefined;
      const failed = found[2] === "no" ? 0 : Number(found[2]) - Number(found[3] ?? 0);
      return { failed, verdict: found[1] === "0" ? "none-ran" : "passed" };
    },
  },
];

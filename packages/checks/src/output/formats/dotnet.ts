import { type Format, sum } from "../format.ts";

export const DOTNET: Format[] = [
  {
    tool: "dotnet test",
    family: "test",
    piecewise: true,
    progress: /^Starting test execution, please wait/,
    failure: /^ {2}Failed (.+) \[[^\]]*\d m?s\]$|^Test Run Failed\.$/,
    interrupted: /^Test Run Aborted|^The active test run was aborted/,
    summary(line) {
      if (/^No test (?:is available in|matches the given)/.test(line)) return { verdict: "none-ran" };
      if (!/^(?:(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: |Test summary: total: \d+, failed: )/.test(line)) {
        return undefined;
      }
      return {
        passed: sum(line, /(?:Passed|succeeded): +(\d+)/g),
        failed: sum(line, /[Ff]ailed: +(\d+)/g),
        skipped: sum(line, /[Ss]kipped: +(\d+)/g),
      };
    },
  },
  {
    tool: "dotnet build",
    family: "build",
    failure: /: error (?:CS|FS|MSB|NU)\d+: |^Build (?:FAILED\.|failed with \d)/,
    summary: (line) => (/^Build succeeded(?:\.$| in | with )/.test(line) ? { verdict: "passed" } : undefined),
  },
];

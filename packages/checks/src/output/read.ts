import { firstError } from "./first-error.ts";
import type { Format } from "./format.ts";
import { C } from "./formats/c.ts";
import { DOTNET } from "./formats/dotnet.ts";
import { GO } from "./formats/go.ts";
import { JAVASCRIPT } from "./formats/javascript.ts";
import { JAVASCRIPT_TOOLS } from "./formats/javascript-tools.ts";
import { JVM } from "./formats/jvm.ts";
import { PYTHON } from "./formats/python.ts";
import { RUBY } from "./formats/ruby.ts";
import { RUST } from "./formats/rust.ts";
import type { OutputReading, RunnerReport } from "./report.ts";
import { scan } from "./scan.ts";
import { splitStreams } from "./streams.ts";

const FORMATS: Format[] = [JAVASCRIPT, PYTHON, GO, RUST, JVM, DOTNET, RUBY, C, JAVASCRIPT_TOOLS].flat();

const WRAPPER_FAILED = [
  /^npm (?:error|ERR!)(?: |$)/,
  /^\s*\[?(?:ELIFECYCLE|ERR_PNPM_\w+)\b/,
  /^error Command failed with /,
  /^error: script ".+" (?:exited with code|was terminated)/,
  /^(?:g|mingw32-)?make(?:\[\d+\])?: \*\*\* /,
  /^ninja: build stopped/,
  /^error: [Rr]ecipe .+ failed/,
  /^task: Failed to run task /,
  /^(?:\[\S+\]|mise) ERROR task failed/,
  /^ *ERROR +run failed/,
  /^[ >]*NX +(?:Running|Ran) targets? .*failed/,
  /^rake aborted!/,
  /^(?:\[INFO\] BUILD FAILURE|BUILD FAILED in )/,
  /^(?:\S*\/)?(?:ba|da|z)?sh: .*(?:not found|Killed|Segmentation fault)/,
  /^(?:Killed|Terminated|Segmentation fault|Aborted)(?: \(core dumped\))?$/,
];

const WRAPPER_NOTES: [OutputReading["wrapperNote"], RegExp][] = [
  ["ignored-failure", /^g?make(?:\[\d+\])?: \[.{1,300}\] Error \d+ \(ignored\)/],
  [
    "no-project",
    /^\s*(?:No projects matched the filters|None of the selected packages has a|No tasks were executed)|^[ >]*NX +No tasks were run/,
  ],
  ["up-to-date", /^g?make: (?:['`].{1,200}' is up to date|Nothing to be done for)/],
];

/** The output is that of one package among several. */
const MONOREPO = /^(?:Scope: .*workspace projects|> nx run \S+:|• Packages in scope)/;
/** A task runner's own word that every package passed. */
const ALL_PASSED = /^(?: *Tasks: +(\d+) successful, \1 total|[ >]*NX +Successfully ran targets? )/;

/** `go test -json` wraps each line of its usual output in an event. */
const withoutGoJson = (text: string): string =>
  text.replace(/^\{"Time":"[^"]{1,40}","Action":"output".{0,600}?"Output":"(.*)"\}$/gm, (_, line: string) =>
    line.replace(/\\n$/, "").replaceAll("\\t", "\t"),
  );

/** Reads what the runners in a command's output say of themselves. The text may be any part of that output. */
export function readOutput(text: string): OutputReading {
  const { lines, byPrefix } = splitStreams(withoutGoJson(text));
  const own = byPrefix.get("") ?? [];
  const allPassed = own.some((line) => ALL_PASSED.test(line));
  const monorepo = own.some((line) => MONOREPO.test(line));
  const reports: RunnerReport[] = [];
  for (const [prefix, stream] of byPrefix) {
    const partial = (prefix !== "" || monorepo) && !allPassed;
    for (const format of FORMATS) {
      for (const report of scan(format, stream)) reports.push(partial ? { ...report, whole: false } : report);
    }
  }
  const wrapperFailed = lines.some((line) => WRAPPER_FAILED.some((pattern) => pattern.test(line)));
  const wrapperNote = WRAPPER_NOTES.find(([, pattern]) => lines.some((line) => pattern.test(line)))?.[0] ?? null;
  // Passing tests often log errors on purpose.
  const clean = !wrapperFailed && reports.length > 0 && reports.every((report) => report.verdict === "passed");
  return { reports, firstError: clean ? null : firstError(lines), wrapperFailed, wrapperNote };
}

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
import { CHATTER, CLOSINGS, FAILED, MISSING, SHORTENED, soundsWrong } from "./marks.ts";
import type { OutputReading, RunnerReport } from "./report.ts";
import { scan } from "./scan.ts";
import { splitStreams } from "./streams.ts";

const FORMATS: Format[] = [JAVASCRIPT, PYTHON, GO, RUST, JVM, DOTNET, RUBY, C, JAVASCRIPT_TOOLS].flat();

const WRAPPER_NOTES: [OutputReading["wrapperNote"], RegExp][] = [
  ["ignored-failure", /^g?make(?:\[\d+\])?: \[.{1,300}\] Error \d+ \(ignored\)/],
  [
    "no-project",
    /^\s*(?:No projects matched the filters|None of the selected packages has a|No tasks were executed)|^[ >]*NX +No tasks were run/,
  ],
  ["up-to-date", /^g?make: (?:['`].{1,200}' is up to date|Nothing to be done for)/],
];

/** A runner that lacks a script says so in its last lines, before any list of those that it has. */
const MISSING_WITHIN = 100;

/** The output is that of one package among several. */
const MONOREPO = /^(?:Scope: .*workspace projects|> nx run \S+:|• Packages in scope)/;

/** `go test -json` wraps each line of its usual output in an event. */
const withoutGoJson = (text: string): string =>
  text.replace(/^\{"Time":"[^"]{1,40}","Action":"output".{0,600}?"Output":"(.*)"\}$/gm, (_, line: string) =>
    line.replace(/\\n$/, "").replaceAll("\\t", "\t"),
  );

const saysFailed = (line: string): boolean => FAILED.some((pattern) => pattern.test(line));

/** Reads what the runners in a command's output say of themselves. The text may be any part of that output. */
export function readOutput(text: string, echoed: string[] = []): OutputReading {
  const { lines, byPrefix } = splitStreams(withoutGoJson(text));
  const own = byPrefix.get("") ?? [];
  const closedBy = Object.entries(CLOSINGS).flatMap(([runner, word]) =>
    own.some((line) => word.test(line)) ? runner : [],
  );
  const allPassed = closedBy.includes("turbo") || closedBy.includes("nx");
  const monorepo = own.some((line) => MONOREPO.test(line));
  const reports: RunnerReport[] = [];
  for (const [prefix, stream] of byPrefix) {
    const partial = (prefix !== "" || monorepo) && !allPassed;
    for (const format of FORMATS) {
      for (const report of scan(format, stream)) reports.push(partial ? { ...report, whole: false } : report);
    }
  }
  const wrapperFailed = lines.some(saysFailed);
  const wrapperNote = WRAPPER_NOTES.find(([, pattern]) => lines.some((line) => pattern.test(line)))?.[0] ?? null;
  // Passing tests often log errors on purpose.
  const clean = !wrapperFailed && reports.length > 0 && reports.every((report) => report.verdict === "passed");
  const said = lines.filter((line) => line !== "" && !CHATTER.test(line) && !echoed.includes(line));
  return {
    reports,
    firstError: clean ? null : firstError(lines),
    wrapperFailed,
    wrapperNote,
    closedBy,
    endsFailed: said.slice(-3).some(saysFailed),
    missing: said.slice(-MISSING_WITHIN).flatMap((line) => MISSING.flatMap((pattern) => pattern.exec(line)?.[1] ?? [])),
    lines: lines.findLastIndex(Boolean) + 1,
    silent: said.length === 0,
    shortened: lines.some((line) => SHORTENED.test(line)),
    trouble: soundsWrong(said.at(-1) ?? "") ? "last" : said.some(soundsWrong) ? "earlier" : null,
  };
}

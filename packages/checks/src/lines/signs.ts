import { among, hasFlag, readArguments, union } from "./flags.ts";
import type { Signs } from "./reading.ts";
import type { Run } from "./run.ts";
import { linesKept } from "./shell/output.ts";
import type { Step } from "./shell/walk.ts";

const SILENCED = "-s --silent -S --reporter --loglevel --log-level";
/** Flags that keep a tool's findings out of the output. */
const QUIET = union(SILENCED, "-q --quiet -o --output --output-file --outputFile --out --quiet-level");
const OVER_PACKAGES = "-r --recursive -ws --workspaces workspace workspaces foreach -w --workspace -F --filter";

/**
 * Runners that end every failing run with a mark, and the flags with which they do not. Each was seen to: the output's
 * fixtures hold the runs. npm and Yarn 2 print none.
 */
const MARKS: [RegExp, string][] = [
  [/^pnpm /, SILENCED],
  [/^bun run /, union(SILENCED, "-F --filter --workspaces --parallel --sequential")],
  // Other jobs go on printing after the mark.
  [/^make(?: |$)/, "-f --file -j --jobs -k --keep-going"],
  [/^(?:task|turbo) /, ""],
  [/^just /, "-q --quiet -f --justfile -g --global-justfile"],
  [/^mise run /, "-S --silent -c --continue-on-error"],
  [/^go test$/, "-json --json"],
  [/^cargo (?:test|build|check|clippy)$/, "--no-fail-fast --keep-going"],
];
/** These close a passing run with a word of their own, such as `BUILD SUCCESS`. */
const CLOSING = /^(?:(?:yarn|mvn|gradle|nx)(?= )|cargo(?= (?:build|check|clippy)$))/;
/** These print nothing when they pass, and always print why they fail. */
const SILENT =
  /^(?:(?:vue-)?tsc|tsgo|eslint|stylelint|markdownlint|standard|xo|knip|nest build|go (?:vet|build)|staticcheck|cargo fmt|flake8|pyflakes|pycodestyle|shellcheck|hadolint|actionlint|yamllint|javac)$/;
/** Tools that run other tools, one after another. */
const RUN_OTHERS = "tox nox";
const PACKAGE_SCRIPT = /^(?:(?:npm|pnpm|yarn)(?: run)?|bun run) (\S+)$/;

/** How a run's output can tell its result. */
export function signsOf(step: Step, run: Run, last: boolean): Signs {
  const script = run.direct ? undefined : PACKAGE_SCRIPT.exec(run.runner)?.[1];
  const all = step.forms[0] ?? [];
  // npm keeps the flags up to `--` for itself, and the others those before the script's name.
  const end = script ? all.indexOf(run.runner.startsWith("npm ") ? "--" : script) : -1;
  const typed = end < 0 ? all : all.slice(0, end);
  const inherited = step.env.flatMap((entry) => (/^(?:MAKE|GO)FLAGS=/.test(entry) ? entry.split(/[= ]/) : []));
  // `-j4` and `-kj` are flags too.
  const words = [...typed, ...inherited].flatMap((word) => [
    word,
    ...(/^-[a-z]{0,3}[jk][a-z\d]{0,3}$/.test(word) ? ["-j"] : []),
  ]);
  const { flags } = readArguments(words, "");
  const silenced = step.env.some((entry) => /^\w+_(?:loglevel|reporter|silent)=/i.test(entry));
  const own = run.direct ? typed.slice(0, typed.length - step.words.length) : typed;
  const spread = own.some((word) => among(OVER_PACKAGES, word.replace(/=.*/s, "")));
  const marks = MARKS.some(([runner, unless]) => runner.test(run.runner) && !hasFlag(flags, unless));
  const single = run.direct === true && !among(RUN_OTHERS, run.runner.split(" ")[0] ?? "");
  const inOnePackage = !spread || own.includes("pnpm");
  return {
    tool: single && inOnePackage,
    marks: marks && !run.lenient && !silenced && (!run.direct || inOnePackage),
    closes: run.lenient || (run.direct && !inOnePackage) ? null : (CLOSING.exec(run.runner)?.[0] ?? null),
    silent: single && SILENT.test(run.runner) && !run.lenient && !hasFlag(flags, QUIET),
    script: spread ? null : (script ?? null),
    lines: linesKept(step.place),
    ran: step.place.ran === true,
    last: last && !step.place.substituted,
    timed: step.forms.some(([program]) => /(?:^|\/)g?timeout$/.test(program ?? "")),
  };
}

import type { Chain, Pipeline } from "./syntax.ts";

const PREPARES = new Set(["cd", "pushd", "popd", "export", "unset", "source", ".", "set"]);
const CANNOT_FAIL = new Set(["echo", "printf", "true", ":"]);

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** The words of a pipeline that is one simple command; none for any other. */
export function plainWords(pipeline: Pipeline | undefined): string[] {
  const command = pipeline?.commands.length === 1 && !pipeline.negated ? pipeline.commands[0] : undefined;
  return command?.kind === "simple" ? command.words.map(({ text }) => text) : [];
}

/** It only sets the scene or prints, so a failure of the line is not put down to it. */
export function isIncidental(pipeline: Pipeline): boolean {
  const words = plainWords(pipeline);
  const [name] = words;
  if (name === undefined) return false;
  return PREPARES.has(name) || CANNOT_FAIL.has(name) || words.every((w) => isAssignment(w) && !/\$\(|`/.test(w));
}

export function isFailingExit([name, code = ""]: string[]): boolean {
  return name === "exit" && /^\d{1,3}$/.test(code) && Number(code) % 256 !== 0;
}

function passesCodeOn([name, code = "$?"]: string[]): boolean {
  return name === "exit" && code === "$?";
}

/** A lone `exit` or `exit $?`, which leaves with the code of what came before. */
export function forwardsCode(chain: Chain | undefined): boolean {
  return chain?.pipelines.length === 1 && !chain.background && passesCodeOn(plainWords(chain.pipelines[0]));
}

/** `|| exit 1`, `|| exit $?` or `|| { echo …; exit 1; }`: a failure before it ends the shell as a failure. */
export function isGuard(pipeline: Pipeline | undefined): boolean {
  if (pipeline?.joint !== "||" || pipeline.negated) return false;
  const [command, piped] = pipeline.commands;
  if (command?.kind !== "group" || piped) {
    const words = plainWords(pipeline);
    return isFailingExit(words) || passesCodeOn(words);
  }
  const lines = command.body.map(({ pipelines, background }) =>
    pipelines.length === 1 && !background ? plainWords(pipelines[0]) : [],
  );
  const reports = ([name = ""]: string[]) => CANNOT_FAIL.has(name) || name === "cat" || name === "tail";
  return isFailingExit(lines.pop() ?? []) && lines.every(reports);
}

import type { Check } from "../reading.ts";
import type { Command, Redirect } from "./syntax.ts";

type Output = Check["output"];

export interface Streams {
  stdout: Output;
  stderr: Output;
  /** The fewest lines that a `head` or `tail` on the way lets through. 0 behind any other filter. */
  kept: number;
}

const BY_LOSS: Output[] = ["whole", "tail", "filtered", "hidden"];
const worse = (a: Output, b: Output): Output => (BY_LOSS.indexOf(a) > BY_LOSS.indexOf(b) ? a : b);

export function redirected(streams: Streams, redirects: Redirect[]): Streams {
  const next = { ...streams };
  for (const { fd, operator, target } of redirects) {
    if (operator.startsWith("<")) continue;
    const copies = operator === ">&" && /^[\d-]$/.test(target);
    const name = copies ? target : { "/dev/stdout": "1", "/dev/stderr": "2" }[target];
    const to = name === "1" ? next.stdout : name === "2" ? next.stderr : "hidden";
    const both = operator.startsWith("&") || (operator === ">&" && !copies && fd === "");
    if (both || fd === "" || fd === "1") next.stdout = to;
    if (both || fd === "2") next.stderr = to;
  }
  return next;
}

function lossIn(command: Command): Output {
  if (command.kind !== "simple" || command.redirects.some(({ operator }) => operator[0] === "<")) return "filtered";
  const [name, ...args] = command.words.map(({ text }) => text);
  if (name === "tee" || (name === "cat" && args.every((arg) => arg === "-" || arg === "-u"))) return "whole";
  return name === "tail" && args.every((arg) => /^[-+\d]/.test(arg)) ? "tail" : "filtered";
}

function keptBy(command: Command): number {
  if (lossIn(command) === "whole") return Infinity;
  if (command.kind !== "simple" || command.redirects.length > 0) return 0;
  const count = /^(?:head|tail)(?: (?:-n ?|-|--lines=)(\d+))?$/.exec(command.words.map(({ text }) => text).join(" "));
  return count ? Number(count[1] ?? 10) : 0;
}

/** A plain `tail` or `cat` reads to the end and does not fail. */
export const onlyPassesOn = (command: Command): boolean =>
  command.kind === "simple" &&
  /^(?:tail|cat)$/.test(command.words[0]?.text ?? "") &&
  keptBy(command) > 0 &&
  command.redirects.length === 0;

/** The streams of each command of a pipeline, before its own redirections. */
export function pipedStreams(commands: Command[], streams: Streams): Streams[] {
  let { stdout, kept } = streams;
  const each = commands.toReversed().map((command) => {
    const own = { stdout, stderr: streams.stderr, kept };
    kept = Math.min(kept, keptBy(command));
    stdout = worse(lossIn(command), redirected(own, command.redirects).stdout);
    return own;
  });
  return each.reverse();
}

export function outputOf({ stdout, stderr }: Streams): Output {
  return worse(stdout, stderr === "hidden" ? "filtered" : stderr);
}

export const linesKept = ({ stdout, stderr, kept }: Streams): number =>
  stdout === "hidden" || stderr === "hidden" ? 0 : kept;

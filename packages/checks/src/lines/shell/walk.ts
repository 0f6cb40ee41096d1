import { type Invocation, unwrap } from "../wrappers.ts";
import { forwardsCode, isGuard, isIncidental, plainWords } from "./exits.ts";
import { onlyPassesOn, pipedStreams, redirected } from "./output.ts";
import { parseLine } from "./parse.ts";
import { applyBuiltin, keepCertain, newShell, type Place, PROVES_NOTHING, type Shell, setOptions } from "./state.ts";
import { type Chain, type Command, type List, type Pipeline, type Simple, Unreadable } from "./syntax.ts";

/** A simple command, with all that its place in the line implies. */
export interface Step extends Invocation {
  place: Place;
}

// Each step carries the variables exported before it, and each nested line is read again: both need a bound.
const MAX_STEPS = 500;
const MAX_NESTED_LINES = 6;
const SHELLS = /^(?:ba|z|da|k|a)?sh$/;

const inSubshell = (place: Place): Place => ({ ...place, reached: place.pass, shellFailure: place.failure });

class Walk {
  readonly steps: Step[] = [];
  private nestedLines = 0;
  private readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  list(list: List, shell: Shell, place: Place): void {
    const forwards = list.length > 1 && forwardsCode(list.at(-1));
    const last = list.length - (forwards ? 2 : 1);
    const lastWait = list.findLastIndex((c) => !c.background && plainWords(c.pipelines[0]).join(" ") === "wait");
    const lastActive = list.findLastIndex((chain, i) => i <= last && !chain.pipelines.every(isIncidental));
    for (const [i, chain] of list.entries()) {
      if (chain.background) {
        this.chain(chain, { ...shell }, { ...place, ...PROVES_NOTHING, detached: place.detached || i > lastWait });
        continue;
      }
      const { pipelines } = chain;
      const errexit = shell.errexit;
      const guarded = isGuard(pipelines.at(-1));
      // `set -e` lets an `&&` chain fail, and a group that ends in one; `eval` may turn it off.
      const strict = errexit && !place.tested && !plainWords(pipelines[0]).includes("eval");
      const stops = guarded || (strict && pipelines.length === 1 && pipelines[0]?.commands[0]?.kind !== "group");
      const [pass, failure] = forwards ? [place.reached, place.shellFailure] : [place.pass, place.failure];
      this.chain(chain, shell, {
        ...place,
        pass: (i === last && pass) || (stops && place.reached),
        failure: !shell.mayHaveFailed && failure && (i === last || (stops && i === lastActive && i < last)),
        plain: place.plain && list.length === 1,
      });
      const active = pipelines.some((pipeline) => !isIncidental(pipeline) && !isGuard(pipeline));
      if (active && (guarded || errexit || shell.errexit)) shell.mayHaveFailed = true;
    }
  }

  private chain({ pipelines: all }: Chain, shell: Shell, place: Place): void {
    const guard = isGuard(all.at(-1)) ? all.at(-1) : undefined;
    const pipelines = guard ? all.slice(0, -1) : all;
    const lastOr = pipelines.findLastIndex(({ joint }) => joint === "||");
    const active = pipelines.filter((pipeline) => !isIncidental(pipeline));
    let certain = shell;
    let prepared = true;
    for (const [i, pipeline] of pipelines.entries()) {
      if (pipeline.joint === "||") keepCertain(shell, certain);
      const pass = place.pass && i > lastOr;
      const alone = lastOr < 0 && active.every((other) => other === pipeline);
      this.pipeline(pipeline, shell, {
        ...place,
        pass,
        failure: place.failure && alone,
        reached: place.reached && (i === 0 || pass),
        shellFailure: place.shellFailure && alone,
        tested: place.tested || i < all.length - 1,
        plain: place.plain && lastOr < 0 && !guard,
      });
      prepared &&= pipeline.joint === "&&";
      if (i === 0) certain = { ...shell };
      else if (pipeline.joint === "||") keepCertain(shell, certain);
      else if (prepared) certain.dir = shell.dir;
      prepared &&= isIncidental(pipeline);
    }
    keepCertain(shell, certain);
  }

  private pipeline({ commands, negated }: Pipeline, shell: Shell, outer: Place): void {
    const place = negated ? { ...outer, ...PROVES_NOTHING, tested: true } : { ...outer, ran: outer.reached };
    const streams = pipedStreams(commands, place);
    for (const [i, command] of commands.entries()) {
      if (commands.length === 1) {
        this.command(command, shell, place);
        continue;
      }
      const last = i === commands.length - 1;
      const pass = place.pass && !shell.unreliable && (last || shell.pipefail);
      const failure = place.failure && (shell.pipefail ? i === 0 && commands.slice(1).every(onlyPassesOn) : last);
      const own = { ...place, ...streams[i], pass, failure, plain: false, piped: place.piped || i > 0 };
      this.command(command, { ...shell }, inSubshell(own));
    }
  }

  private command(command: Command, shell: Shell, outer: Place): void {
    const place = { ...outer, ...redirected(outer, command.redirects), ...(shell.unreliable && PROVES_NOTHING) };
    if (command.kind === "simple") this.simple(command, shell, place);
    else if (command.kind === "subshell") this.list(command.body, { ...shell }, inSubshell(place));
    else if (command.kind === "group") this.list(command.body, shell, place);
    else {
      const before = { ...shell };
      this.list(command.body, shell, { ...place, ...PROVES_NOTHING });
      keepCertain(shell, before);
    }
  }

  private simple(command: Simple, shell: Shell, outer: Place): void {
    if (this.steps.length >= MAX_STEPS) throw new Unreadable();
    for (const list of command.substitutions) {
      this.list(list, { ...shell }, { ...outer, ...PROVES_NOTHING, stdout: "hidden", substituted: true });
    }
    const call = unwrap(command.words, shell, this.root);
    const place = { ...outer, ...(call.opaque && PROVES_NOTHING), detached: outer.detached || call.detached };
    const [name = "", ...args] = call.words;
    const flag = SHELLS.test(call.program)
      ? args.findIndex((arg) => /^-[A-Za-z]+$/.test(arg) && arg.includes("c"))
      : -1;
    const script = flag < 0 ? -1 : args.findIndex((arg, i) => i > flag && !/^[-+]|^(?:pipefail|errexit)$/.test(arg));
    if (name === "eval") {
      this.line(args.join(" "), shell, call.dynamic ? { ...place, ...PROVES_NOTHING } : place);
      shell.unreliable ||= call.dynamic;
    } else if (script >= 0) {
      const inner = newShell(call.dir, call.env);
      setOptions(inner, args.slice(0, script));
      inner.unreliable ||= call.dynamic;
      this.line(args[script] ?? "", inner, { ...inSubshell(place), tested: false });
    } else {
      const fed = SHELLS.test(call.program) && (args.includes("-s") || args.every((arg) => /^-|^pipefail$/.test(arg)));
      this.steps.push({ ...call, place: fed ? { ...place, ...PROVES_NOTHING } : place });
      // A builtin behind a wrapper may or may not act on this shell.
      const before = { ...shell };
      applyBuiltin(shell, call.words, this.root);
      if (call.forms.length > 1) keepCertain(shell, before);
      if (call.program.includes("$")) shell.errexit = shell.pipefail = false;
    }
    if (call.forms.some(([first]) => first === "exec")) shell.unreliable = true;
  }

  line(text: string, shell: Shell, place: Place): void {
    if (++this.nestedLines > MAX_NESTED_LINES) throw new Unreadable();
    this.list(parseLine(text), shell, place);
    this.nestedLines--;
  }
}

/** Every simple command of a line, in order. Throws `Unreadable` if the line cannot be followed. */
export function stepsOf(line: string, dir: string | null, root: string): Step[] {
  const walk = new Walk(root);
  const own = { pass: true, failure: true, reached: true, shellFailure: true, plain: true };
  walk.line(line, newShell(dir, []), {
    ...own,
    stdout: "whole",
    stderr: "whole",
    kept: Infinity,
    tested: false,
    detached: false,
  });
  return walk.steps;
}

import type { Happening } from "@agentpack/core";
import { commanded, type Ending, reported, requested, type ToolCall, used } from "../happenings/build.ts";
import { type Fields, textOf } from "../happenings/fields.ts";
import { afterTool, isShell } from "./tools.ts";

/** A tool's result in a transcript. */
interface Result {
  output: string;
  failed: boolean | undefined;
  details: Fields;
}

const REFUSAL = /^(?:The user doesn't want to|Permission for this tool use was denied)[^\n]*[Tt]he user said:\s*/;
/** The client's own words, in the place of the user's. */
const NOT_TYPED = /^The user wants to clarify these questions|^The user has indicated they have provided enough/;

function typedOnRefusing(output: string): Happening | undefined {
  const opening = REFUSAL.exec(output);
  const words = opening ? output.slice(opening[0].length).split("\n\nNote: The user's next message", 1)[0] : undefined;
  return words && !NOT_TYPED.test(words) ? requested(words, "refusing") : undefined;
}

/** How a command ended, or undefined if it was refused and never ran. */
function ending({ input }: ToolCall, { output, failed, details }: Result): Ending | undefined {
  const exit = failed ? /^(?:Error: )?Exit code (-?\d{1,10})\b\n?/.exec(output) : null;
  const stopped = /^(?:\[Request interrupted by user|(?:<error>)?Command (?:timed out|was aborted))/m;
  if (details.interrupted === true || (failed && stopped.test(output))) return { output, interrupted: true };
  if (exit) return { exitCode: Number(exit[1]), output: output.slice(exit[0].length) };
  const refused = /^(?:<tool_use_error>|The user |Permission |PreToolUse|\[Tool call |.*requires? approval)/;
  // Older versions give a failure's output without its code.
  if (failed) return refused.test(output) ? undefined : { output, failed };
  const moved = /^Command (?:running in|.{0,80}(?:backgrounded|moved to the background))/.test(output);
  if (input.run_in_background || details.backgroundTaskId || moved) return { output, background: true };
  // The client excuses some codes, such as grep's 1, without saying which it was.
  if (details.returnCodeInterpretation) return { output };
  // A result that reads like a failure proves nothing unless its flag says that it was none.
  return failed === undefined && /^(?:Error: )?Exit code -?[1-9]/.test(output) ? { output } : { output, exitCode: 0 };
}

export function resulted(call: ToolCall, result: Result): Happening | undefined {
  const { output, failed, details } = result;
  if (failed && REFUSAL.test(output)) return typedOnRefusing(output);
  if (isShell(call)) {
    const end = ending(call, result);
    return end && commanded(call.input.command, call.id, end);
  }
  if (failed) return undefined;
  if (/^(?:Agent|Task)$/.test(call.name) && details.status === "completed") {
    return reported(call.input.description, textOf(details.content));
  }
  return (
    afterTool(call, details, output) ?? (/^Task(?:Create|Update)$/.test(call.name) ? undefined : used(call, output))
  );
}

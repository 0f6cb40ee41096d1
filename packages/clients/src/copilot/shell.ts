import type { Ending } from "../happenings/build.ts";
import { type Fields, joined } from "../happenings/fields.ts";

/** The last line of a command that has ended: the CLI's, its older one, and VS Code's. */
const ENDED = /(?:<(?:shellId: [^\n]{1,200} completed|exited) with exit code|Command exited with code) (-?\d+)>?$/;
/** The CLI's other last lines, such as `<command with shellId: 3 is still running after 30 seconds. …>`. */
const NOT_ENDED = /<command [^\n]{1,600}>$/;
const LEFT_RUNNING = /^(?:Note: )?(?:The c|C)ommand (?:is (?:still )?running in|timed out|was moved to)/m;

/** How a command ended, from VS Code's `response` or the CLI's `result`. */
export function ending(response: unknown, result: Fields, input: Fields): Ending {
  const said = joined(response, result.text_result_for_llm).trimEnd();
  const end = said.slice(-1000);
  const ended = ENDED.exec(end);
  const trailer = (ended ?? NOT_ENDED.exec(end))?.[0] ?? "";
  const failed = result.result_type !== undefined && result.result_type !== "success";
  // The CLI closes every command that has ended with its code, so without one the end was not seen.
  const open = result.text_result_for_llm !== undefined ? !failed : trailer !== "" || LEFT_RUNNING.test(said);
  return {
    output: said.slice(0, said.length - trailer.length),
    exitCode: ended ? Number(ended[1]) : undefined,
    failed,
    // A command that was denied, rejected or timed out has not failed.
    interrupted: failed && !ended && result.result_type !== "failure",
    background: (open && !ended) || input.isBackground === true || input.mode === "async",
  };
}

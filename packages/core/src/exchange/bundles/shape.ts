import { AgentpackError } from "../../base/error.ts";
import { damaged } from "./schema.ts";

export const MAX_DEPTH = 32;
const MAX_VALUES = 4_000_000;

/**
 * Parsing builds an object for every two bytes of `[[[[`, so a file within the limit could still fill the memory.
 * A part of a file goes on from the `values` before it, at its `depth`. Gives the values so far.
 */
export function checkShape(text: string, values = 0, depth = 0): number {
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') at = stringEnd(text, at);
    else if (mark === "]" || mark === "}") depth--;
    else if (mark === "[" || mark === "{" || mark === ",") {
      if (mark !== "," && ++depth > MAX_DEPTH + 1) throw damaged("its values are nested too deeply");
      if (++values > MAX_VALUES) {
        const message = "The bundle holds more than four million values.";
        throw new AgentpackError("over-limit", message, "Nothing was written. Carry on in a new task, and send that.");
      }
    }
  }
  return values;
}

function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === "\\") before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

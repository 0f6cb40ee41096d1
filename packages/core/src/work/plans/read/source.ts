import { AgentpackError } from "../../../base/error.ts";
import { parseJson } from "../../../base/text/json.ts";
import { oneLine, plainText } from "../../../base/text/safe.ts";
import { readObject } from "./json.ts";
import { readMarkdown } from "./markdown.ts";
import type { Reading } from "./reading.ts";

export const MAX_SOURCE_BYTES: number = 1 << 20;
const MAX_MARKDOWN_LINE = 16_000;
const SHORTEN = "Keep the plan to what the next agent needs, and put long material in a file that it names.";

export const sourceTooLarge = (name: string): AgentpackError =>
  new AgentpackError("over-limit", `${name} is over the limit of 1 MiB for a plan's file.`, SHORTEN);

const STARTS_AS_JSON = /^\s*(?:\/[/*]|\{|\[\s*(?:["{]|\/[/*]))/;
/** Models like to wrap their whole answer in a fence. */
const WRAPPED = /^(\s*)(`{3,})(?:jsonc?|markdown|md)?[ \t]*(\n.*\n)\2\s*$/is;

/** Reads a plan from an object, or from the text of JSON or markdown that errors call `source`. */
export async function readPlan(plan: unknown, source = "plan"): Promise<Reading> {
  if (typeof plan !== "string") return readObject(plan);
  const name = oneLine(source, 200);
  if (plan.length > MAX_SOURCE_BYTES) throw sourceTooLarge(name);
  if (plan.includes("\0")) {
    throw new AgentpackError("invalid-input", `${name} is not text.`, "Save the plan as JSON or markdown.");
  }
  const text = plan
    .replace(/^\uFEFF+/, "")
    .replace(/\r\n?/g, "\n")
    .replace(WRAPPED, "$1$3");
  if (STARTS_AS_JSON.test(text) || (/\.jsonc?$/i.test(name) && text.trim() !== "")) {
    return readObject(await parseJson(text, name), { name, text });
  }
  const long = text.split("\n").findIndex((line) => line.length > MAX_MARKDOWN_LINE);
  if (long >= 0) throw new AgentpackError("over-limit", `${name}, line ${long + 1} is too long for a plan.`, SHORTEN);
  // Word processors leave no-break spaces where spaces were.
  return readMarkdown(plainText(text).replaceAll("\u00A0", " "), name);
}

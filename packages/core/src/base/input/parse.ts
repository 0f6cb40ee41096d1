import * as v from "valibot";
import { AgentpackError } from "../error.ts";
import { oneLine } from "../text/safe.ts";

/** What is wrong with a value, as the end of a sentence about its field. */
export function explainIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.kind === "validation" && !issue.message.startsWith("Invalid")) return issue.message;
  if (issue.expected === "never") return "is not a known field";
  if (issue.input === undefined) return "is missing";
  if (issue.kind === "validation") return "is not in the right form";
  const expected = (issue.expected ?? "").replace(/^\((.*)\)$/, "$1").replaceAll(" | ", ", ");
  const wanted = issue.type === "picklist" ? `one of ${expected}` : (NOUNS[expected] ?? expected);
  return `must be ${wanted}, not ${oneLine(NOUNS[issue.received] ?? issue.received, 60)}`;
}

const NOUNS: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  Array: "a list",
  Object: "an object",
};

/** Checks an operation's input, and names the first field that is wrong. */
export function parseInput<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input ?? {}, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? "input";
  const message = `"${oneLine(field, 60)}" ${explainIssue(issue)}.`;
  if (issue.type === "max_bytes") {
    throw new AgentpackError("over-limit", message, "Shorten it, or keep long text with `agentpack evidence add`.");
  }
  if (field === "budget" && /^m(in|ax)_value$/.test(issue.type)) {
    throw new AgentpackError("over-limit", message, "Pass a budget in that range, or a preset such as `quick`.");
  }
  throw new AgentpackError("invalid-input", message, "Correct that value and try again. Nothing was written.");
}

import type { Happening } from "@agentpack/core";
import { answered, listed, type ToolCall } from "../happenings/build.ts";
import { fields, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";

/** A call that has ended, other than a command or a patch. */
export function afterTool(call: ToolCall, output: unknown): Happening | undefined {
  const { id, name, input } = call;
  if (name === "update_plan") return listed(id, input.plan, "step");
  if (name !== "request_user_input") return ownToolCalled(call, false);
  const given = fields(fields(output).answers);
  const questions = list(input.questions).map(fields);
  return answered(
    id,
    questions.map((asked) => [asked.question, list(fields(given[text(asked.id) ?? ""]).answers)]),
  );
}

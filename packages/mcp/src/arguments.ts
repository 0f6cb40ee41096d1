import { AgentpackError, type Caller, oneLine, type Role } from "@agentpack/core";
import { tryJson } from "@agentpack/core/internal";
import * as v from "valibot";
import { type Shape, shapeOf } from "./listing.ts";
import type { Arguments, Operation, Tool } from "./tool.ts";

/** Gemini CLI adds this to every tool's schema. */
const CLIENT_FIELDS = ["wait_for_previous"];
/** Lists whose items are names, so that a comma parts them. In a sentence, it does not. */
const NAME_LISTS = ["files", "evidence", "writeScope", "tags", "status", "types"];

function listFrom(name: string, text: string): unknown[] {
  const json = tryJson(text);
  if (Array.isArray(json)) return json;
  // The comma of `*.{ts,tsx}` belongs to the glob.
  if (!NAME_LISTS.includes(name) || text.includes("{")) return [text];
  return text.split(",").flatMap((item) => item.trim() || []);
}

/** What a model meant by a value of the wrong type. Anything else is left for the Pack to refuse. */
function coerce(name: string, value: unknown, { type }: Shape): unknown {
  if (typeof value !== "string") {
    const numeric = [value].flat().every((item) => typeof item === "number") && String(value) !== "";
    return type === "string" && numeric ? String(value) : value;
  }
  if (type === "array") return listFrom(name, value);
  if (type === "string") return value;
  const json = tryJson(value.toLowerCase());
  return typeof json === (type === "integer" ? "number" : type) ? json : value;
}

const isBlank = (value: unknown): boolean => typeof value === "string" && value.trim() === "";
const isEmpty = (value: unknown): boolean =>
  isBlank(value) || value === false || (Array.isArray(value) && !value.length);

function chooseAction(name: string, actions: Record<string, Operation>, action: unknown): Operation {
  const chosen = typeof action === "string" && Object.hasOwn(actions, action) ? actions[action] : undefined;
  if (chosen) return chosen;
  const problem = action == null ? "needs an action" : `has no action ${oneLine(JSON.stringify(action), 40)}`;
  throw new AgentpackError("invalid-input", `${name} ${problem}.`, `Use one of: ${Object.keys(actions).join(", ")}.`);
}

interface Call {
  operation: Operation;
  input: Arguments;
  cwd: string | undefined;
  /** Who is calling, and about which task. The Pack checks it. */
  caller: Pick<Caller, "role" | "task">;
}

/** Turns arguments as models send them into the input of one operation. */
export function readArguments(name: string, tool: Tool, { cwd, task, ...given }: Arguments): Call {
  const operation = "actions" in tool ? chooseAction(name, tool.actions, given.action) : tool.operation;
  const siblings = "actions" in tool ? Object.values(tool.actions).flatMap(({ listed }) => listed) : [];
  const input: Arguments = {};
  for (const [field, value] of Object.entries(given)) {
    if (value == null || CLIENT_FIELDS.includes(field) || (field === "action" && "actions" in tool)) continue;
    const schema = Object.hasOwn(operation.entries, field) ? operation.entries[field] : undefined;
    // Some models fill in every field, with an empty value for those that they do not mean.
    if (schema) {
      const unmeant = isBlank(value) && schema.type === "optional" && !v.is(schema, value);
      if (!unmeant) input[field] = coerce(field, value, shapeOf(schema));
    } else if (field !== "role" && !(siblings.includes(field) && isEmpty(value))) {
      throw new AgentpackError(
        "invalid-input",
        `${"actions" in tool ? `${name} ${given.action}` : name} has no field "${oneLine(field, 40)}".`,
        `Its fields are: ${[...operation.listed, "task", "cwd"].join(", ")}. Nothing was written.`,
      );
    }
  }
  if (cwd != null && typeof cwd !== "string") {
    throw new AgentpackError("invalid-input", '"cwd" must be text.', "Pass the absolute path of your worktree.");
  }
  // Where the operation has a `role` of its own, it names a lane and not the caller.
  const role =
    "role" in operation.entries || isBlank(given.role) ? undefined : ((given.role ?? undefined) as Role | undefined);
  const named = task == null || isBlank(task) ? undefined : (coerce("task", task, { type: "string" }) as string);
  const caller = { ...(role && { role }), ...(named !== undefined && { task: named }) };
  return { operation, input, cwd: cwd?.trim() ? cwd : undefined, caller };
}

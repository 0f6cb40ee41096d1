import { inputs } from "@agentpack/core";
import { operation, type Tool } from "../tool.ts";

const read = operation(
  inputs.resume,
  ["query", "budget", "preset"],
  async (pack, input) => (await pack.resume(input)).markdown,
);

export const loadContext: Tool = {
  description:
    "Call first. The task's objective, constraints, next actions, decisions, dead ends, and what went stale. budget is in tokens.",
  readOnly: true,
  operation: read,
};

export const resume: Tool = { description: "Same as load_context.", readOnly: true, operation: read };

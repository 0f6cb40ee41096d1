import { inputs } from "@agentpack/core";
import { operation, type Tool } from "../tool.ts";

const read = operation(
  inputs.resume,
  ["query", "budget", "preset", "chat"],
  async (pack, input) => (await pack.resume(input)).markdown,
);

export const loadContext: Tool = {
  description:
    "Get the handoff of earlier work: requests, constraints, decisions, dead ends and stale results. budget is in tokens. chat and task take ids.",
  readOnly: true,
  operation: read,
};

export const resume: Tool = { description: "Same as load_context.", readOnly: true, operation: read };

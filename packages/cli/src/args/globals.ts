import { ROLES } from "@agentpack/core";
import type { Flags, Input } from "./command.ts";

/** Flags that every command takes, before or after its name. */
export const GLOBAL_FLAGS = {
  root: { description: "Where the search for the pack starts", placeholder: "dir", env: "AGENTPACK_ROOT" },
  task: { description: "A task other than the current one", placeholder: "id", ids: "tasks", env: "AGENTPACK_TASK" },
  role: { description: "Who is writing", values: ROLES, env: "AGENTPACK_ROLE" },
  key: { description: "Write only once, however often this is retried", placeholder: "text" },
  json: { description: "Print one JSON object", type: "switch" },
  help: { description: "Show help", type: "switch", short: "h" },
  version: { description: "Show the version", type: "switch", short: "v" },
} as const satisfies Flags;

export type Globals = Input<unknown, typeof GLOBAL_FLAGS>;

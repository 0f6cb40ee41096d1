import { ROLES } from "@agentpack/core";
import type { Flags, Input } from "./command.ts";

/** Flags that every command takes, before or after its name. */
export const GLOBAL_FLAGS = {
  root: {
    description: "The project to work in; relative paths start from here",
    placeholder: "dir",
    env: "AGENTPACK_ROOT",
  },
  task: {
    description: "Use this task instead of the current one",
    placeholder: "id",
    ids: "tasks",
    env: "AGENTPACK_TASK",
  },
  role: { description: "The role to act as", values: ROLES, env: "AGENTPACK_ROLE" },
  key: { description: "Make retries safe: a command repeated with the same key writes only once", placeholder: "text" },
  json: { description: "Print one JSON object", type: "switch" },
  help: { description: "Show help", type: "switch", short: "h" },
  version: { description: "Show the version", type: "switch", short: "v" },
} as const satisfies Flags;

export type Globals = Input<unknown, typeof GLOBAL_FLAGS>;

import { oneLine, type Recorded } from "@agentpack/core";
import type { Result } from "../args/command.ts";

/** The reply to a write: its id, and nothing that the writer knows already. */
export function recorded(json: Recorded): Result {
  return { json, text: oneLine(`Recorded ${json.event.type} ${json.event.id}`) };
}

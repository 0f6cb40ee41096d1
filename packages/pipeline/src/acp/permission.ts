import { randomUUID } from "node:crypto";
import {
  type AgentContext,
  methods,
  type PermissionOption,
  type RequestPermissionRequest,
} from "@agentclientprotocol/sdk";
import { asText } from "./markdown.ts";
import { callContent, type Send } from "./updates.ts";

export interface Editor {
  client: AgentContext;
  sessionId: string;
  send: Send;
}

const OPTIONS: PermissionOption[] = [
  { optionId: "allow", name: "Allow", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

/** Asks before a run's first write. Only "allow" is a yes, and a stopped run waits for no answer. */
export async function askToWrite(
  { client, sessionId, send }: Editor,
  what: string,
  signal: AbortSignal,
): Promise<"allowed" | "rejected" | "cancelled"> {
  if (signal.aborted) return "cancelled";
  const toolCall = {
    toolCallId: randomUUID(),
    title: "Let the pipeline change files",
    kind: "edit" as const,
    status: "pending" as const,
    content: callContent(asText(what)),
  };
  send({ sessionUpdate: "tool_call", ...toolCall });
  let allowed = false;
  try {
    const question: RequestPermissionRequest = { sessionId, toolCall, options: OPTIONS };
    const answer = await Promise.race([
      client.request(methods.client.session.requestPermission, question),
      new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null), { once: true })),
    ]);
    if (signal.aborted || answer?.outcome.outcome !== "selected") return "cancelled";
    allowed = answer.outcome.optionId === "allow";
    return allowed ? "allowed" : "rejected";
  } finally {
    send({
      sessionUpdate: "tool_call_update",
      toolCallId: toolCall.toolCallId,
      status: allowed ? "completed" : "failed",
    });
  }
}

import type { PlanEntryStatus, SessionUpdate, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { oneLine, type PlanStep, plainText } from "@agentpack/core";
import type { StageName } from "../events.ts";
import { asText } from "./markdown.ts";

export type Send = (update: SessionUpdate) => void;

export const STAGE_CALLS: Record<StageName | "ask", { title: string; kind: ToolKind }> = {
  ask: { title: "Look for the answer", kind: "read" },
  triage: { title: "Size the request", kind: "think" },
  quick: { title: "Make a quick fix", kind: "edit" },
  research: { title: "Research", kind: "search" },
  plan: { title: "Plan", kind: "think" },
  worktree: { title: "Make a worktree", kind: "other" },
  "write-tests": { title: "Write the tests", kind: "edit" },
  critique: { title: "Critique the tests", kind: "read" },
  code: { title: "Write the code", kind: "edit" },
  test: { title: "Run the tests", kind: "execute" },
  review: { title: "Review", kind: "read" },
  commit: { title: "Commit", kind: "other" },
};

export const callContent = (markdown: string): ToolCallContent[] => [
  { type: "content", content: { type: "text", text: markdown } },
];

export function userMessage(text: string): SessionUpdate {
  return { sessionUpdate: "user_message_chunk", content: { type: "text", text: plainText(text) } };
}

/** Editors join the chunks that follow one another, so each ends its own paragraph. */
export function agentMessage(text: string, as: "message" | "thought" = "message"): SessionUpdate {
  return { sessionUpdate: `agent_${as}_chunk`, content: { type: "text", text: `${asText(text)}\n\n` } };
}

export function sessionTitle(title: string): SessionUpdate {
  return { sessionUpdate: "session_info_update", title: oneLine(title, 120) };
}

/** The protocol has no failed step. It is still to do, and its text says why. */
const STEP_STATUS: Record<PlanStep["status"], PlanEntryStatus> = {
  pending: "pending",
  "in-progress": "in_progress",
  completed: "completed",
  failed: "pending",
};

export function planUpdate(steps: PlanStep[]): SessionUpdate {
  const entries = steps.map(({ text, status }) => ({
    content: asText(oneLine(text)) + (status === "failed" ? " (failed)" : ""),
    priority: "medium" as const,
    status: STEP_STATUS[status],
  }));
  return { sessionUpdate: "plan", entries };
}

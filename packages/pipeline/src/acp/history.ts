import { randomUUID } from "node:crypto";
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { oneLine, type Pack, type Passport } from "@agentpack/core";
import { storedPlan } from "../stored-plan.ts";
import { asText } from "./markdown.ts";
import type { Entry } from "./saved.ts";
import { agentMessage, callContent, planUpdate, STAGE_CALLS, sessionTitle, userMessage } from "./updates.ts";

const TOLD: Record<string, string> = {
  decision: "Decision",
  "dead-end": "Dead end",
  evidence: "Evidence",
  checkpoint: "Checkpoint",
  commit: "Commit",
};

/** A history for a task that no session saw: its objective, then what its ledger says was done. */
export async function ledgerHistory(pack: Pack, { id, title, objective }: Passport): Promise<Entry[]> {
  const { events } = await pack.with({ task: id }).replay({ limit: 0, types: Object.keys(TOLD) });
  const told = events
    .filter(({ task, text, withdrawnBy }) => task === id && text && !withdrawnBy)
    .map(({ type, text = "" }): Entry => ({ type: "agent", text: `${TOLD[type]}: ${oneLine(text, 1000)}` }));
  return [{ type: "user", text: objective || title }, ...told];
}

export function replayEntry(entry: Entry): SessionUpdate {
  if (entry.type !== "stage") return entry.type === "user" ? userMessage(entry.text) : agentMessage(entry.text);
  return {
    sessionUpdate: "tool_call",
    toolCallId: randomUUID(),
    title: asText(oneLine(entry.title)),
    kind: STAGE_CALLS[entry.stage].kind,
    status: entry.ok ? "completed" : "failed",
    content: callContent(asText(entry.text)),
  };
}

/** Where a task stands now, which a run outside the session may have changed. */
export async function standing(pack: Pack, passport: Passport, finished: boolean): Promise<SessionUpdate[]> {
  const { id, title, status, blockedReason } = passport;
  const stored = await storedPlan(pack.with({ task: id }));
  const state = `Task ${id} is ${status}${status === "blocked" && blockedReason ? `: ${oneLine(blockedReason)}` : "."}`;
  const next = finished ? "The next request starts a new task." : 'Say "go" in Build mode to go on with it.';
  return [sessionTitle(title), ...(stored ? [planUpdate(stored.plan.steps)] : []), agentMessage(`${state}\n${next}`)];
}

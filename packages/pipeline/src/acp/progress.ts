import { randomUUID } from "node:crypto";
import { oneLine } from "@agentpack/core";
import type { PipelineEvent } from "../events.ts";
import { asText, fenced } from "./markdown.ts";
import type { Entry } from "./saved.ts";
import { agentMessage, callContent, planUpdate, type Send, STAGE_CALLS, sessionTitle } from "./updates.ts";

interface Progress {
  show(event: PipelineEvent): void;
  say(text: string): void;
  /** Fails the stage that is under way, if any, so that the editor does not show it running for ever. */
  interrupt(reason: string): void;
}

const TOOL_LINES = 8;

/** Shows one run: a tool call for each stage. `keep` gets what a later load shows again. */
export function createProgress(send: Send, keep: (entry: Entry) => void): Progress {
  let open: { toolCallId: string; stage: keyof typeof STAGE_CALLS; title: string; tools: string[] } | undefined;

  function end(ok: boolean, text: string) {
    if (!open) return;
    const { toolCallId, stage, title } = open;
    open = undefined;
    const status = ok ? "completed" : "failed";
    send({ sessionUpdate: "tool_call_update", toolCallId, status, content: callContent(asText(text)) });
    keep({ type: "stage", stage, title, ok, text });
  }

  function say(text: string) {
    send(agentMessage(text));
    keep({ type: "agent", text });
  }

  function show(event: PipelineEvent) {
    switch (event.type) {
      case "task":
        return send(sessionTitle(event.title));
      case "stage-start": {
        const { stage, round, agent, model } = event;
        const { title: name, kind } = STAGE_CALLS[stage];
        const who = [agent, model].filter(Boolean).join(", ");
        const title = `${name}${round ? `, round ${round}` : ""}${who ? ` (${who})` : ""}`;
        open = { toolCallId: randomUUID(), stage, title, tools: [] };
        return send({ sessionUpdate: "tool_call", toolCallId: open.toolCallId, title, kind, status: "in_progress" });
      }
      case "agent": {
        const text = event.specialist ? `${event.specialist}: ${event.text}` : event.text;
        if (event.kind === "text" || !open) return send(agentMessage(text, "thought"));
        open.tools = [...open.tools, oneLine(text, 200)].slice(-TOOL_LINES);
        const content = callContent(fenced(open.tools.join("\n")));
        return send({ sessionUpdate: "tool_call_update", toolCallId: open.toolCallId, content });
      }
      case "stage-end":
        return end(event.ok, event.summary);
      case "plan":
        return send(planUpdate(event.steps));
      case "warning":
        return say(`Warning: ${event.message} ${event.hint}`);
      case "result":
        return say(event.worktree ? `${event.message}\nWorktree: ${event.worktree}` : event.message);
    }
  }

  return { show, say, interrupt: (reason) => end(false, reason) };
}

import { existsSync } from "node:fs";
import type { Happening } from "@agentpack/core";
import { commanded, edited, toolCall } from "../happenings/build.ts";
import { type Fields, fields, integer, joined, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { patchChange } from "../happenings/patch.ts";
import { carriedBy, type Dialect, replyTo, USUALLY_CARRIED } from "../hooks/dialect.ts";
import { usualEvent } from "../hooks/usual-events.ts";
import { absolute } from "../transcripts/paths.ts";
import { findLast } from "../transcripts/tail.ts";
import { afterTool } from "./tools.ts";

/** Codex writes its transcript in the background, so a line may come just after the hook starts. */
const WAITS_MS = [0, 20, 40, 80];

/** What the transcript says of a shell call, whose hook is told neither its exit code nor its folder. */
async function findExecution(transcript: string, call: string): Promise<Fields> {
  for (const wait of existsSync(transcript) ? WAITS_MS : []) {
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
    const found = findLast(transcript, JSON.stringify(call), (line) => {
      const payload = fields(line.payload);
      const item = fields(payload.item);
      return payload.type === "item_completed" && item.type === "CommandExecution" && item.id === call
        ? item
        : undefined;
    });
    if (found) return found;
  }
  return {};
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const call = toolCall(payload.tool_use_id, payload.tool_name, payload.tool_input);
  const { id, name, input } = call;
  // Nothing runs, or not on this machine's files.
  if (payload.review_only === true || payload.tool_target_is_remote === true) return undefined;
  if (name === "apply_patch") return edited(before, id, patchChange(input.command));
  if (name === "Bash")
    return commanded(input.command, id, before ? undefined : { output: joined(payload.tool_response) });
  return before ? ownToolCalled(call, true) : afterTool(call, payload.tool_response);
}

export const dialect: Dialect = {
  isParent: true,
  async read(payload) {
    let happening = usualEvent(payload, tool);
    let dir = text(fields(payload.tool_input).workdir);
    const [name = "", transcript] = [text(payload.hook_event_name), text(payload.transcript_path)];
    if (payload.tool_name === "Bash" && happening?.type === "after-command" && happening.call && transcript) {
      const { exit_code, cwd } = await findExecution(transcript, happening.call);
      const ranIn = text(cwd);
      happening = { ...happening, exitCode: integer(exit_code) };
      if (ranIn) dir = absolute(".", ranIn);
    }
    return {
      chat: text(payload.session_id),
      agent: text(payload.agent_id),
      transcript,
      cwd: text(payload.cwd),
      dir,
      happenings: [happening],
      carries: carriedBy(USUALLY_CARRIED, name),
      reply: replyTo(name),
    };
  },
};

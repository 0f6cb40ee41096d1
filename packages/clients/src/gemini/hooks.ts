import type { Advice, Happening } from "@agentpack/core";
import { requested, started, stopped, type ToolCall, toolCall } from "../happenings/build.ts";
import { type Fields, fields, text, textOf } from "../happenings/fields.ts";
import { SEND_BACK } from "../happenings/words.ts";
import { carriedBy, type Dialect, type HookReply, type Kind, printed, replyTo } from "../hooks/dialect.ts";
import { findLast } from "../transcripts/tail.ts";
import { callsIn, wordsIn } from "./records.ts";
import { afterTool, beforeTool, folderOf } from "./tools.ts";

const CARRIES: Record<string, Kind[]> = {
  SessionStart: ["context"],
  BeforeAgent: ["context"],
  BeforeTool: ["deny"],
  AfterTool: ["context"],
  AfterAgent: ["sendBack"],
};

/** About a long closing message. */
const TAIL = 3000;

/** Older versions rewrite one JSON document, which is too slow to read in a hook. */
const transcriptOf = ({ transcript_path }: Fields) => /^.+\.jsonl$/.exec(text(transcript_path) ?? "")?.[0];

/** A hook is told no call's id, but the transcript's last message has it by then. */
function callOf(payload: Fields): ToolCall {
  const call = toolCall(undefined, payload.tool_name, payload.tool_input);
  const main = ({ input }: ToolCall) => JSON.stringify([input.command, input.file_path, input.old_string]);
  const calls = findLast(transcriptOf(payload), '"toolCalls"', (line) => (line.toolCalls ? callsIn(line) : undefined));
  const same = calls?.filter((other) => !other.ended && other.name === call.name && main(other) === main(call));
  return same?.length === 1 ? { ...call, id: same[0]?.id } : call;
}

/** `prompt_response` joins all that the agent said in the turn. */
function closingMessage(payload: Fields): string {
  const all = text(payload.prompt_response)?.trim() ?? "";
  const last = findLast(transcriptOf(payload), '"gemini"', (line) =>
    line.type === "gemini" ? wordsIn(line) : undefined,
  );
  if (last?.trim() && all.endsWith(last.trim())) return last;
  return all.length > TAIL ? all.slice(-TAIL).replace(/^[^\n]*\n|^\S*/, "") : all;
}

function happened(payload: Fields): Happening | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return started(payload.source === "compress" ? "compact" : payload.source);
    case "PreCompress":
      return payload.trigger === "manual" ? started("compact") : undefined;
    case "BeforeAgent":
      return requested(payload.prompt);
    case "BeforeTool":
      return beforeTool(callOf(payload));
    case "AfterTool": {
      const { llmContent, error } = fields(payload.tool_response);
      return afterTool(callOf(payload), { output: textOf(llmContent), failed: Boolean(error) });
    }
    case "AfterAgent":
      return stopped(closingMessage(payload), payload.stop_hook_active);
    case "SessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}

function reply(advice: Advice, event: string): HookReply {
  if (advice.deny) return printed({ decision: "deny", reason: advice.deny });
  if (advice.sendBack) return replyTo(event)({ sendBack: `${SEND_BACK}\n${advice.sendBack}` });
  // Gemini would turn the angle brackets of our commands' placeholders into HTML entities.
  const plain = (command: string) => command.replace(/<([a-z][a-z -]*)>/g, (_, name) => name.toUpperCase());
  return replyTo(event)({ context: advice.context?.replace(/`agentpack [^`\n]*`/g, plain) });
}

export const dialect: Dialect = {
  isParent: true,
  read(payload) {
    const name = text(payload.hook_event_name) ?? "";
    return {
      chat: text(payload.session_id),
      transcript: transcriptOf(payload),
      cwd: text(payload.cwd),
      dir: folderOf(toolCall(undefined, payload.tool_name, payload.tool_input)),
      happenings: [happened(payload)],
      carries: carriedBy(CARRIES, name),
      collects: name === "AfterTool" || name === "BeforeAgent",
      reply: (advice) => reply(advice, name),
    };
  },
};

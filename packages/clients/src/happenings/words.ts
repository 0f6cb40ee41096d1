import { HANDOFF_TAG } from "../start.ts";
import { textsOf } from "./fields.ts";

/** Elements that clients put beside what a person typed. */
const ADDED = [
  "system[-_]reminder|ide_\\w+|command-\\w+|local-command-\\w+|bash-\\w+|user-prompt-submit-hook",
  "environment_context|user_instructions|turn_aborted|user_shell_command|skill|hook_prompt",
  "hook_context|session_context|current_datetime",
  HANDOFF_TAG,
].join("|");

/** Opens a send-back for a client that returns it as a prompt. Claude Code writes the same by itself. */
export const SEND_BACK = "Stop hook feedback:";

/** Nobody typed any part of a text that begins with one of these. */
const NOTICES = [
  SEND_BACK,
  "<task-notification>",
  '{"task_id":"',
  "<teammate-message",
  "<subagent_notification>",
  "<system_notification>",
  "<state_snapshot>",
  "[Request interrupted by user",
  "[SYSTEM NOTIFICATION",
  "Caveat: The messages below",
  "# AGENTS.md instructions",
  "System: Please continue.",
];

const ATTACHMENT = /^(?:<image name=[^\n]*>|<\/?image>|\[Image: (?:source:|original) [^\n]*\])$/;
const SKILL = /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>\s*<command-args>/;
const BARE_COMMAND = /^\/[\w:-]+$/;

/** An element in the middle of a line stays: there a person is writing about it. */
function withoutAdded(whole: string): string {
  const opening = new RegExp(`<(${ADDED})(?: [^<>\\n]{0,500})?>`, "g");
  const unclosed = new Set<string>();
  let [kept, from] = ["", 0];
  for (let found = opening.exec(whole); found; found = opening.exec(whole)) {
    const closing = `</${found[1]}>`;
    const before = whole.slice(Math.max(from, found.index - 40), found.index);
    if (unclosed.has(closing) || !/(?:^|\n)[ \t]*$/.test(before)) continue;
    const end = whole.indexOf(closing, found.index);
    if (end < 0) {
      unclosed.add(closing);
      continue;
    }
    kept += whole.slice(from, found.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return (kept + whole.slice(from)).trim();
}

function typedIn(block: string): string {
  // A skill's wrapper opens this way, and its arguments are a request. Those of `/model` and the like are not.
  const skill = SKILL.exec(block);
  const args = skill && block.slice(skill[0].length).split("</command-args>", 1)[0]?.trim();
  if (args) return `${skill[1]} ${args}`;
  const rest = withoutAdded(block);
  return NOTICES.some((notice) => rest.startsWith(notice)) || ATTACHMENT.test(rest) ? "" : rest;
}

/**
 * What a person typed, out of a prompt or a message's blocks. Empty if that is nothing. Hooks and transcripts both go
 * through here, because core knows a request that it has seen by its text.
 */
export function usersWords(content: unknown): string {
  const blocks = textsOf(content).map((block) => typedIn(block.replaceAll("\r\n", "\n").trim()));
  const whole = blocks.filter(Boolean).join("\n");
  // Codex's editor extension puts the open files first, and Gemini CLI puts the files named with @ last.
  const asked = whole.split(/^## My request for Codex:/m).at(-1) ?? "";
  const words = asked.split("--- Content from referenced files ---", 1)[0]?.trim() ?? "";
  return BARE_COMMAND.test(words) ? "" : words.replace(/^(\/[\w:-]+)\s+/, "$1 ");
}

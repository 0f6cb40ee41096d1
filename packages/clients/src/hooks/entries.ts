import type { AgentClient } from "../names.ts";
import { TASK_TOOL } from "./happenings.ts";

/** Far above the two seconds after which a hook gives up by itself. */
const SECONDS = 10;

/** Each event, with the tools or triggers that it is wanted for. Null stands for all. */
type Events = Record<string, string | null>;

const CLAUDE_CHANGES = "Edit|Write|MultiEdit|NotebookEdit|Bash";
const GEMINI_CHANGES = "write_file|replace|run_shell_command";

const EVENTS: Record<Exclude<AgentClient, "opencode">, Events> = {
  claude: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: CLAUDE_CHANGES,
    PostToolUse: `^(${CLAUDE_CHANGES}|Read|TodoWrite|${TASK_TOOL})$`,
    PostToolUseFailure: "Bash",
    Stop: null,
  },
  codex: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: "Edit|Write|apply_patch|Bash",
    PostToolUse: `Edit|Write|apply_patch|Bash|update_plan|${TASK_TOOL}`,
    Stop: null,
  },
  gemini: {
    SessionStart: null,
    BeforeAgent: null,
    BeforeTool: `^(${GEMINI_CHANGES})$`,
    AfterTool: `^(${GEMINI_CHANGES}|read_file|write_todos|${TASK_TOOL})$`,
    // The automatic one fires before every request to the model, whether or not anything is compressed.
    PreCompress: "manual",
    AfterAgent: null,
  },
  cursor: {
    sessionStart: null,
    beforeSubmitPrompt: null,
    preToolUse: "Shell|Write|Edit|StrReplace|Delete",
    postToolUse: "Shell|Write|Edit|StrReplace|Delete|Read|TodoWrite",
    postToolUseFailure: "Shell",
    preCompact: null,
    afterAgentResponse: null,
    stop: null,
  },
  copilot: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: null,
    PostToolUse: null,
    PreCompact: null,
    Stop: null,
  },
  windsurf: {
    pre_user_prompt: null,
    post_read_code: null,
    pre_write_code: null,
    post_write_code: null,
    pre_run_command: null,
    post_run_command: null,
    post_cascade_response: null,
  },
};

function entry(client: AgentClient, command: string, matcher: string | null): object {
  const only = matcher === null ? {} : { matcher };
  if (client === "windsurf") return { command, show_output: false };
  if (client === "cursor") return { command, ...only, timeout: SECONDS };
  const hook = { type: "command", command, timeout: client === "gemini" ? SECONDS * 1000 : SECONDS };
  return client === "copilot" ? hook : { ...only, hooks: [hook] };
}

/** The value of a client's `hooks` setting that runs `command`, a whole shell line. OpenCode takes a plugin instead. */
export function hookEntries(client: AgentClient, command: string): object {
  if (client === "opencode") return {};
  const events = Object.entries(EVENTS[client]);
  return Object.fromEntries(events.map(([event, matcher]) => [event, [entry(client, command, matcher)]]));
}

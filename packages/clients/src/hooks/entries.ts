import { OWN_TOOLS } from "../happenings/own-tools.ts";
import type { AgentClient } from "../names.ts";

/** Far above the two seconds after which a hook gives up by itself. */
const SECONDS = 10;
/** Codex allows no more for the events that end a turn or a chat early. */
const CODEX_PARTING_SECONDS = 3;

/** Each event, with the tools or triggers that it is wanted for. Null stands for all. */
type Events = Record<string, string | null>;

/** Devin is the second agent in Windsurf. */
type Agent = AgentClient | "devin";

const CLAUDE_CHANGES = "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell";
const GEMINI_CHANGES = "write_file|replace|run_shell_command";

const EVENTS: Record<Exclude<Agent, "opencode">, Events> = {
  claude: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: `^(${CLAUDE_CHANGES}|${OWN_TOOLS})$`,
    PostToolUse: `^(${CLAUDE_CHANGES}|Read|TodoWrite|TaskCreate|TaskUpdate|ExitPlanMode|AskUserQuestion|${OWN_TOOLS})$`,
    PostToolUseFailure: `^(Bash|PowerShell|${OWN_TOOLS})$`,
    SubagentStart: null,
    SubagentStop: null,
    PostCompact: null,
    Stop: null,
    StopFailure: null,
    Interrupt: null,
    SessionEnd: null,
  },
  codex: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: `^(Edit|Write|apply_patch|Bash|${OWN_TOOLS})$`,
    PostToolUse: `^(Edit|Write|apply_patch|Bash|update_plan|request_user_input|${OWN_TOOLS})$`,
    SubagentStart: null,
    SubagentStop: null,
    Stop: null,
    Interrupt: null,
    SessionEnd: null,
  },
  gemini: {
    SessionStart: null,
    BeforeAgent: null,
    BeforeTool: `^(${GEMINI_CHANGES}|${OWN_TOOLS})$`,
    AfterTool: `^(${GEMINI_CHANGES}|read_file|write_todos|tracker_(create|update)_task|ask_user|exit_plan_mode|invoke_agent|${OWN_TOOLS})$`,
    // The automatic one fires before every request to the model, whether or not anything is compressed.
    PreCompress: "manual",
    AfterAgent: null,
    SessionEnd: null,
  },
  cursor: {
    sessionStart: null,
    beforeSubmitPrompt: null,
    preToolUse: "Shell|Write|Edit|StrReplace|Delete|MCP:.*",
    postToolUse: "Shell|Write|Edit|StrReplace|Delete|Read|TodoWrite|MCP:.*",
    postToolUseFailure: "Shell",
    preCompact: null,
    afterAgentResponse: null,
    subagentStop: null,
    stop: null,
    sessionEnd: null,
  },
  copilot: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: null,
    PostToolUse: null,
    PreCompact: null,
    SubagentStart: null,
    SubagentStop: null,
    Stop: null,
    ErrorOccurred: null,
    SessionEnd: null,
  },
  devin: {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: `^(exec|write|edit|apply_patch|${OWN_TOOLS})$`,
    PostToolUse: `^(exec|write|edit|apply_patch|read|${OWN_TOOLS})$`,
    Stop: null,
    SessionEnd: null,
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

function timeout(client: Agent, event: string): number {
  if (client === "codex" && (event === "Interrupt" || event === "SessionEnd")) return CODEX_PARTING_SECONDS;
  return client === "gemini" ? SECONDS * 1000 : SECONDS;
}

function entry(client: Agent, event: string, command: string, matcher: string | null): object {
  const only = matcher === null ? {} : { matcher };
  if (client === "windsurf") return { command, show_output: false };
  if (client === "cursor") return { command, ...only, timeout: SECONDS };
  const hook = { type: "command", command, timeout: timeout(client, event) };
  return client === "copilot" ? hook : { ...only, hooks: [hook] };
}

/** The value of a client's `hooks` setting that runs `command`, a whole shell line. OpenCode takes a plugin instead. */
export function hookEntries(client: Agent, command: string): object {
  if (client === "opencode") return {};
  const events = Object.entries(EVENTS[client]);
  return Object.fromEntries(events.map(([event, matcher]) => [event, [entry(client, event, command, matcher)]]));
}

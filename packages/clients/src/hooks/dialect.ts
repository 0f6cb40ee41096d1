import type { Advice, Happening } from "@agentpack/core";
import type { Fields } from "../happenings/fields.ts";
import type { AgentClient } from "../names.ts";

/** What the hook's process prints, and how it ends. */
export interface HookReply {
  stdout?: string;
  stderr?: string;
  /** Other than 0 only where that is the client's way to hear advice. */
  exitCode?: number;
}

export type Kind = keyof Advice;
export type Environment = Record<string, string | undefined>;

/** One event of a client, in core's terms. */
export interface HookEvent {
  chat: string | undefined;
  /** The chat's folder. */
  cwd: string | undefined;
  /** After a command, `cwd` is where the command left the shell. */
  cwdMoves?: boolean;
  /** The folder that the tool call names, relative to `cwd`. */
  dir?: string | undefined;
  /** The project that the chat began in, where `cwd` follows its shell out of it. */
  project?: string | undefined;
  /** Nearly always one. An undefined one is of no interest. */
  happenings: (Happening | undefined)[];
  /** The subagent in which it happened. */
  agent?: string | undefined;
  transcript?: string | undefined;
  /** The advice that a reply to this event can carry. Any other waits for an event that can. */
  carries: Kind[];
  /** Advice of earlier events may be waiting for this one. Missing for a client whose advice never waits. */
  collects?: boolean;
  /** Gets only the kinds in `carries`, and at least one of them. */
  reply(advice: Advice): HookReply;
}

export interface Dialect {
  read(payload: Fields, env: Environment): HookEvent | Promise<HookEvent>;
  /** The client runs its hooks itself, so that their parent process lives as long as the chat does. */
  isParent?: boolean;
  /** The client that really sent this, where others run this client's hooks too. */
  sender?(payload: Fields, env: Environment): AgentClient | undefined;
  /** Whether the project has hooks of the client's own, which will report this event anyway. */
  hasOwnHooks?(payload: Fields, env: Environment): boolean;
}

export const printed = (reply: object): HookReply => ({ stdout: `${JSON.stringify(reply)}\n` });

/** Claude Code's replies. Codex takes the same ones, but discards a reply that has any other key. */
export const replyTo =
  (hookEventName: string) =>
  ({ context, deny, sendBack }: Advice): HookReply => {
    if (sendBack) return printed({ decision: "block", reason: sendBack });
    // A warning has no decision, since "allow" would skip the user's own permission prompt.
    const said = deny ? { permissionDecision: "deny", permissionDecisionReason: deny } : { additionalContext: context };
    return printed({ hookSpecificOutput: { hookEventName, ...said } });
  };

/** What a reply can carry in Claude Code and in Codex. */
export const USUALLY_CARRIED: Record<string, Kind[]> = {
  SessionStart: ["context"],
  UserPromptSubmit: ["context"],
  PreToolUse: ["context", "deny"],
  PostToolUse: ["context"],
  PostToolUseFailure: ["context"],
  SubagentStart: ["context"],
  Stop: ["sendBack"],
};

/** An event's kinds of advice. Its name is the client's, and may be any text. */
export const carriedBy = (table: Record<string, Kind[]>, event: string): Kind[] =>
  (Object.hasOwn(table, event) && table[event]) || [];

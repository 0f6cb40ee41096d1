import type { Advice, Happening } from "@agentpack/core";
import type { AgentClient } from "../names.ts";
import type { Fields } from "./fields.ts";

/** What the hook's process prints, and how it ends. */
export interface HookReply {
  stdout?: string;
  stderr?: string;
  /** Other than 0 only where that is the client's way to hear advice. */
  exitCode?: number;
}

export type Kind = keyof Advice;

/** One event of a client, in core's terms. */
export interface HookEvent {
  chat: string | undefined;
  /** The chat's folder. */
  cwd: string | undefined;
  /** After a command, `cwd` is where the command left the shell. */
  cwdMoves?: boolean;
  /** The folder that the tool call names, relative to `cwd`. */
  dir?: string | undefined;
  happening: Happening;
  /** The advice that a reply to this event can carry. Any other waits for an event that can. */
  carries: Kind[];
  /** Advice of earlier events may be waiting for this one. Missing for a client whose advice never waits. */
  collects?: boolean;
  /** Gets only the kinds in `carries`, and at least one of them. */
  reply(advice: Advice): HookReply;
}

export interface Dialect {
  /** Null for an event that is of no interest. */
  read(payload: Fields): HookEvent | null | Promise<HookEvent | null>;
  /** The client that really sent this, where others run this client's hooks too. */
  sender?(payload: Fields): AgentClient | undefined;
  /** Whether the project has hooks of the client's own, which will report this event anyway. */
  hasOwnHooks?(payload: Fields): boolean;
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

/** What most clients let a reply carry. */
export function usuallyCarried({ type }: Happening): Kind[] {
  if (type === "stop") return ["sendBack"];
  return type === "before-edit" ? ["context", "deny"] : ["context"];
}

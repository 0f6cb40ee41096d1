import type { Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Passport } from "../../model/passport.ts";
import { isClosed } from "../../model/transitions.ts";

/** What the passport alone shows to be amiss. With `elsewhere`, it is not the task of the worktree that asks. */
export function passportFindings(
  { id, status, nextActions, verification, automatic }: Passport,
  elsewhere = false,
): Finding[] {
  if (automatic) return [];
  const findings: Finding[] = [];
  const verdict = ["passed", "failed", "accepted"].includes(verification.status);
  if (!isClosed(status) && nextActions.length === 0) {
    const hint = `Set one with \`agentpack task update ${elsewhere ? `--task ${id} ` : ""}--next <action>\`.`;
    findings.push({ code: "no-next-action", message: "The task has no next action.", hint });
  }
  if (status === "verifying" && !verdict) {
    const hint = "Give one with `agentpack task verify --status passed` or `--status failed`.";
    findings.push({ code: "verification-open", message: "The task is being verified and has no verdict yet.", hint });
  }
  if (status === "completed" && (!verdict || verification.status === "failed")) {
    const message = `${id} was closed unverified${verification.summary ? `: ${oneLine(verification.summary, 300)}` : ""}.`;
    const hint = "Before closing a task, run its check with `agentpack run`, or accept it with a note.";
    findings.push({ code: "unverified-close", message, hint });
  }
  return findings;
}

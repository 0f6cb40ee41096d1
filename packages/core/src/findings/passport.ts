import type { Finding } from "../error.ts";
import type { Passport } from "../passport/schema.ts";
import { isClosed, isInProgress } from "../passport/transitions.ts";
import type { GitHead } from "../ports/workspace.ts";
import { oneLine } from "../text/safe.ts";

/** What the passport and HEAD alone show to be amiss. */
export function passportFindings(passport: Passport, git: GitHead): Finding[] {
  const { status, branch, verification } = passport;
  const findings: Finding[] = [];
  if (isInProgress(status) && git.head && branch !== git.branch) {
    const name = (value: string | null) => (value ? oneLine(value, 80) : "a detached HEAD");
    const message = `The task is on ${name(branch)}, but this worktree is on ${name(git.branch)}.`;
    findings.push({ code: "branch-drift", message, hint: "Check out the task's branch before you go on." });
  }
  if (!isClosed(status) && passport.nextActions.length === 0) {
    const hint = "Set one with `agentpack task update --next <action>`.";
    findings.push({ code: "no-next-action", message: "The task has no next action.", hint });
  }
  if (status === "completed" && verification.status !== "passed" && verification.status !== "accepted") {
    const message = `The task was closed unverified${verification.summary ? `: ${oneLine(verification.summary, 300)}` : ""}.`;
    const hint = "Before closing a task, run its check with `agentpack run`, or accept it with a note.";
    findings.push({ code: "unverified-close", message, hint });
  }
  return findings;
}

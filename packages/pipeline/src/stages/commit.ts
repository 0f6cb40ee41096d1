import { AgentpackError, oneLine } from "@agentpack/core";
import type { Progress } from "../progress.ts";
import { block } from "./rounds.ts";
import { runTests } from "./run-tests.ts";
import { type Stage, some, type Tools, warn } from "./stage.ts";

const MAX_OUTPUT = 1500;

/** Git as the user would run it, hooks and signing included. */
async function git({ workspace, options }: Tools, ...args: string[]): Promise<{ ok: boolean; output: string }> {
  let output = "";
  const { exitCode } = await workspace.runner.run({
    command: ["git", "--literal-pathspecs", ...args],
    signal: AbortSignal.any([options.signal, AbortSignal.timeout(options.timeLimitMs)]),
    onOutput(chunk) {
      output = (output + Buffer.from(chunk).toString()).slice(-MAX_OUTPUT);
    },
  });
  options.signal.throwIfAborted();
  return { ok: exitCode === 0, output: output.trim() || `git ${args[0]} exited ${exitCode}.` };
}

function messageOf({ passport }: Tools, { byReview, testCommand }: Progress): string {
  const { title, objective, id } = passport;
  const verdict = byReview ? "Accepted by a reviewer against written criteria." : `Passed: ${testCommand}`;
  return [title, objective === title ? "" : objective, verdict, `Agentpack-Task: ${id}`].filter(Boolean).join("\n\n");
}

/** Commits all but what the test run left. Gives git's refusal, if any. */
async function commitAll(tools: Tools, progress: Progress, leftovers: string[]): Promise<string | null> {
  const steps = [["add", "--all"]];
  for (let at = 0; at < leftovers.length; at += 200)
    steps.push(["reset", "--quiet", "--", ...leftovers.slice(at, at + 200)]);
  for (const args of steps) {
    const { ok, output } = await git(tools, ...args);
    if (!ok) return output;
  }
  // An earlier run may have got this far.
  if ((await git(tools, "diff", "--cached", "--quiet")).ok) return null;
  const { ok, output } = await git(
    tools,
    "commit",
    "--quiet",
    "--cleanup=whitespace",
    "--message",
    messageOf(tools, progress),
  );
  return ok ? null : output;
}

export const commit: Stage = {
  writes: "Commit in the task's worktree",
  async run(progress, tools) {
    const { workspace } = tools;
    const { approved, byReview, testCommand, worktree } = progress;
    const unchanged = async () => (await workspace.files.scan()).fingerprint === approved?.fingerprint;
    if (!approved || !(await unchanged())) {
      return {
        summary: "The files changed since they were judged, so they are judged again.",
        progress: { next: "test" },
      };
    }
    const before = await workspace.repository.head();
    if (before.branch !== worktree?.branch) {
      const hint = `Run \`git switch ${worktree?.branch}\` in ${workspace.root}.`;
      throw new AgentpackError("head-moved", "The task's worktree is no longer on the task's branch.", hint);
    }
    const refusal = await commitAll(tools, progress, approved.leftovers);
    if (refusal)
      return block(tools, `Git or a commit hook refused the commit. The work is kept, uncommitted. ${refusal}`, {});

    const { head } = await workspace.repository.head();
    if (!head || head === worktree.head) return block(tools, "Git sees nothing to commit.", { next: "code" });
    if (!(await unchanged())) {
      const again = testCommand ? await runTests(tools, testCommand) : undefined;
      if (again && !again.passed) {
        if (before.head && head !== before.head) await git(tools, "reset", "--quiet", "--soft", before.head);
        return block(tools, `A commit hook changed files, so the commit was taken back: ${again.said}`, {
          next: "code",
        });
      }
      const message = `A commit hook changed files${again ? ", and the tests passed again" : " after the review"}.`;
      warn(tools, "hook-changed-files", message, `See \`git status\` and \`git show\` in ${workspace.root}.`);
    }
    if (approved.leftovers.length > 0) {
      warn(
        tools,
        "test-leftovers",
        `The test run made ${some(approved.leftovers)}, which is not committed.`,
        "Ignore or add it.",
      );
    }
    const summary = `Committed ${head.slice(0, 7)} on ${worktree.branch}: ${oneLine(tools.passport.title)}`;
    const verdict = byReview
      ? "A reviewer accepted it; no test shows that it meets the request."
      : `\`${testCommand}\` passed on it.`;
    const message = `${verdict} Take it with \`git merge ${worktree.branch}\`.`;
    return { summary, result: { outcome: byReview ? "accepted" : "passed", message, commit: head } };
  },
};

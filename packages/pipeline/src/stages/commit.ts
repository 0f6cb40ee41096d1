import { AgentpackError, oneLine } from "@agentpack/core";
import type { Progress } from "../progress.ts";
import { failureWithout, ignoredWrites } from "./clean-run.ts";
import { entriesOf, git } from "./git.ts";
import { block } from "./rounds.ts";
import { runPlainly, runTests } from "./run-tests.ts";
import { type Stage, some, type Tools, warn } from "./stage.ts";
import { stageAll, treeOfFiles, uncommit } from "./tree.ts";

function messageOf({ passport }: Tools, { byReview, testCommand }: Progress): string {
  const { title, objective, id } = passport;
  const verdict = byReview ? "Accepted by a reviewer against written criteria." : `Passed: ${testCommand}`;
  return [title, objective === title ? "" : objective, verdict, `Agentpack-Task: ${id}`].filter(Boolean).join("\n\n");
}

/** Commits as the user would, hooks and signing included. Gives git's refusal, if any. */
async function commitStaged(tools: Tools, progress: Progress): Promise<string | null> {
  const command = ["git", "commit", "--quiet", "--cleanup=whitespace", "--message", messageOf(tools, progress)];
  const { ok, output } = await runPlainly(tools.workspace.runner, tools.options, command);
  return ok ? null : output;
}

const differences = async (tools: Tools, from: string, to: string): Promise<string[]> =>
  entriesOf(await git(tools, ["diff-tree", "-r", "--name-only", "-z", from, to]));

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
    const takeBack = async (why: string, next: Progress["next"]) => {
      await uncommit(tools, progress);
      return block(tools, why, { next });
    };
    // An earlier run may have got as far as a commit, which nothing has checked.
    await uncommit(tools, progress);
    const judged = await treeOfFiles(tools, progress, approved.leftovers);
    if ((await differences(tools, worktree.head, judged)).length === 0)
      return block(tools, "Git sees nothing to commit.", { next: "code" });
    await stageAll(tools, approved.leftovers);
    const refusal = await commitStaged(tools, progress);
    if (refusal)
      return takeBack(`Git or a commit hook refused the commit. The work is kept, uncommitted. ${refusal}`, "commit");

    const head = (await git(tools, ["rev-parse", "HEAD"])).trim();
    let differing = await differences(tools, judged, head);
    if (!(await unchanged())) {
      const ignored = await ignoredWrites(tools, progress);
      const again = testCommand ? await runTests(tools, testCommand, progress.folder) : undefined;
      const leftovers = [...approved.leftovers, ...(again?.leftovers ?? [])];
      const failure = again && (again.passed ? await failureWithout(tools, progress, ignored, leftovers) : again.said);
      if (failure) return takeBack(`A commit hook changed files, so the commit was taken back: ${failure}`, "code");
      if (differing.length > 0)
        differing = await differences(tools, await treeOfFiles(tools, progress, leftovers), head);
      const message = `A commit hook changed files${again ? ", and the tests passed again" : " after the review"}.`;
      warn(tools, "hook-changed-files", message, `See \`git status\` and \`git show\` in ${workspace.root}.`);
    }
    if (differing.length > 0) {
      const why = `The commit differed from the judged files in ${some(differing)}, so it was taken back.`;
      return takeBack(`${why} A commit hook may change what is staged. The work is kept, uncommitted.`, "commit");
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
      : `\`${testCommand}\` passed on it.${progress.passedBefore ? " It passed before the change too, so no test shows what the change does." : ""}`;
    const message = `${verdict} Take it with \`git merge ${worktree.branch}\`.`;
    return { summary, result: { outcome: byReview ? "accepted" : "passed", message, commit: head } };
  },
};

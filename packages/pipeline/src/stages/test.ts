import type { Progress } from "../progress.ts";
import { frozenAmong, looksLikeTest } from "./frozen.ts";
import { failRound, nextRound, recordRound } from "./rounds.ts";
import { clearLeftovers, runTests } from "./run-tests.ts";
import { type Stage, some, type Tools } from "./stage.ts";

async function touchedFrozen({ frozenAt, tests, testCommand, byReview }: Progress, { pack }: Tools): Promise<string[]> {
  if (!testCommand) return [];
  const { files, notCompared } = await pack.diff({ from: frozenAt, patch: true });
  // A test that was made ignored or too large can no longer be compared.
  const hidden = notCompared.filter((path) => tests.includes(path) || (!byReview && looksLikeTest(path)));
  return [...new Set([...frozenAmong(files, tests, testCommand), ...hidden])];
}

export const test: Stage = {
  writes: "Run the tests and commit in the task's worktree",
  inLoop: true,
  async run(progress, tools) {
    const { pack, workspace } = tools;
    const { testCommand, byReview, frozenAt = "", worktree } = progress;
    // An earlier pass of this round may have left files, before its review or commit fell through.
    await clearLeftovers(tools, frozenAt, progress.approved?.leftovers ?? []);
    const touched = await touchedFrozen(progress, tools);
    if (touched.length > 0) {
      const why = `It changed what is frozen, which was put back: ${some(touched)}.`;
      await recordRound(progress, tools, why);
      await pack.restore({ checkpoint: frozenAt, paths: touched, all: true, write: true });
      return nextRound(progress, tools, "code", why);
    }
    const { files } = await pack.diff({ from: worktree?.checkpoint });
    if (files.every(({ ignored }) => ignored)) return failRound(progress, tools, "code", "No file was changed.");

    const next = byReview ? "review" : "commit";
    if (!testCommand) {
      const approved = { fingerprint: (await workspace.files.scan()).fingerprint, leftovers: [] };
      return { summary: "There is no test command to run.", progress: { next, approved } };
    }
    const run = await runTests(tools, testCommand);
    const { evidence, fingerprint, leftovers } = run;
    if (run.passed) return { summary: run.said, progress: { next, evidence, approved: { fingerprint, leftovers } } };
    const step = await failRound(progress, tools, "code", run.said);
    await clearLeftovers(tools, frozenAt, leftovers);
    return { ...step, progress: { ...step.progress, evidence, approved: undefined } };
  },
};

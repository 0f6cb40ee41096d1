import type { Progress } from "../progress.ts";
import { failureWithout, ignoredWrites } from "./clean-run.ts";
import { frozenAmong, looksLikeTest } from "./frozen.ts";
import { guardOf, plannedFiles } from "./guard.ts";
import { failRound, nextRound, recordRound } from "./rounds.ts";
import { clearLeftovers, runTests } from "./run-tests.ts";
import { type Stage, some, type Tools } from "./stage.ts";
import { uncommit } from "./tree.ts";

async function touchedFrozen(progress: Progress, tools: Tools): Promise<string[]> {
  const { frozenAt, tests, testCommand, byReview } = progress;
  if (!testCommand) return [];
  const { files, notCompared } = await tools.pack.diff({ from: frozenAt, patch: true });
  const guard = await guardOf(tools, progress);
  // A test that was made ignored or too large can no longer be compared.
  const hidden = notCompared.filter(
    (path) => tests.includes(path) || guard.shell.has(path) || (!byReview && looksLikeTest(path)),
  );
  return [...new Set([...frozenAmong(files, guard), ...hidden])];
}

/** Where the request was only for tests, the test writer's work is the change. */
async function changedNothing({ frozenAt, worktree }: Progress, tools: Tools): Promise<boolean> {
  const planned = await plannedFiles(tools);
  const onlyTests = planned.length > 0 && planned.every(looksLikeTest);
  const { files, notCompared } = await tools.pack.diff({ from: onlyTests ? worktree?.checkpoint : frozenAt });
  return notCompared.length === 0 && files.every(({ ignored }) => ignored);
}

export const test: Stage = {
  writes: "Run the tests and commit in the task's worktree",
  inLoop: true,
  async run(progress, tools) {
    const { pack, workspace } = tools;
    const { testCommand, byReview, frozenAt = "", folder } = progress;
    await uncommit(tools, progress);
    // An earlier pass of this round may have left files, before its review or commit fell through.
    await clearLeftovers(tools, frozenAt, progress.approved?.leftovers ?? []);
    const touched = await touchedFrozen(progress, tools);
    if (touched.length > 0) {
      const why = `It changed what is frozen, which was put back: ${some(touched)}.`;
      await recordRound(progress, tools, why);
      await pack.restore({ checkpoint: frozenAt, paths: touched, all: true, write: true });
      return nextRound(progress, tools, "code", why);
    }
    const ignored = await ignoredWrites(tools, progress);
    if (await changedNothing(progress, tools)) {
      const aside = ignored.length > 0 ? `, but for what git ignores: ${some(ignored)}` : "";
      const before = progress.passedBefore ? " The tests passed before the change too, so they show nothing." : "";
      return failRound(progress, tools, "code", `No file was changed${aside}.${before}`);
    }

    const next = byReview ? "review" : "commit";
    if (!testCommand) {
      const approved = { fingerprint: (await workspace.files.scan()).fingerprint, leftovers: [] };
      return { summary: "There is no test command to run.", progress: { next, approved } };
    }
    const run = await runTests(tools, testCommand, folder);
    const { evidence, fingerprint, leftovers } = run;
    const failure = run.passed ? await failureWithout(tools, progress, ignored, leftovers) : run.said;
    if (!failure) return { summary: run.said, progress: { next, evidence, approved: { fingerprint, leftovers } } };
    const step = await failRound(progress, tools, "code", failure);
    await clearLeftovers(tools, frozenAt, leftovers);
    return { ...step, progress: { ...step.progress, evidence, approved: undefined } };
  },
};

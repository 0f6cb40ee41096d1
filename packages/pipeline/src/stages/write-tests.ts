import { looksLikeTest, runnerAmong } from "./frozen.ts";
import { guardOf } from "./guard.ts";
import { outputOf, planOf } from "./material.ts";
import { failRound, nextRound, recordRound } from "./rounds.ts";
import { clearLeftovers, runTests } from "./run-tests.ts";
import { type Stage, some } from "./stage.ts";
import { write } from "./writer.ts";

export const writeTests: Stage = {
  role: "builder",
  agent: "building",
  writes: "Write tests in the task's worktree",
  inLoop: true,
  async run(progress, tools) {
    const { pack, passport } = tools;
    const { testCommand = "", worktree } = progress;
    const attempt = await write(tools, progress, "write-tests", {
      Request: passport.objective,
      Plan: await planOf(pack),
      Research: await outputOf(pack, progress.research),
      "Test command": testCommand,
    });
    const { from, files } = await pack.diff({ from: worktree?.checkpoint, patch: true });
    const touched = runnerAmong(files, await guardOf(tools, progress));
    if (touched.length > 0) {
      const why = `It changed what runs the tests, which was put back: ${some(touched)}.`;
      await recordRound({ ...progress, attempt }, tools, why);
      await pack.restore({ checkpoint: from, paths: touched, all: true, write: true });
      return nextRound(progress, tools, "write-tests", why);
    }
    const written = files.filter(({ change, ignored }) => change !== "removed" && !ignored);
    // A new file is the writer's whatever its name, unless there are tests by name beside it: then it may be a stub.
    const byName = written.filter(({ path }) => looksLikeTest(path));
    const tests = (byName.length > 0 ? byName : written.filter(({ change }) => change === "added")).map(
      ({ path }) => path,
    );
    if (tests.length === 0)
      return failRound({ ...progress, attempt }, tools, "write-tests", "No test file was written.");

    const { checkpoint } = await pack.checkpoint({ summary: `Tests of round ${progress.round}` });
    const run = await runTests(tools, testCommand, progress.folder);
    await clearLeftovers(tools, checkpoint.id, run.leftovers);
    return {
      summary: `${attempt} Before the change: ${run.said}`,
      progress: {
        next: "critique",
        tests,
        attempt,
        evidence: run.evidence,
        frozenAt: checkpoint.id,
        passedBefore: run.passed,
      },
    };
  },
};

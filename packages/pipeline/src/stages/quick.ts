import { saveProgress } from "../progress.ts";
import { summaryOf } from "../reply.ts";
import { frozenAmong, looksLikeTest } from "./frozen.ts";
import { guardOf } from "./guard.ts";
import { outputOf } from "./material.ts";
import { block, recordRound } from "./rounds.ts";
import { runTests } from "./run-tests.ts";
import { type Stage, some, warn } from "./stage.ts";

export const quick: Stage = {
  role: "builder",
  agent: "building",
  writes: "Edit files in your working tree",
  async run(progress, tools) {
    const { pack, passport, workspace } = tools;
    const { testCommand, folder } = progress;
    const headNow = async () => (await workspace.repository.head()).head;
    const quick = progress.quick ?? { checkpoint: (await pack.diff()).from, head: await headNow() };
    // Saved before the agent starts, so that the attempt after a kill compares with the same files.
    await saveProgress(pack, { ...progress, quick });
    const material = { Request: passport.objective, "The last test run": await outputOf(pack, progress.evidence) };
    const attempt = summaryOf(await tools.agent("quick", material), "No account was given.");

    const head = await headNow();
    if (head !== quick.head) {
      const message = `HEAD moved from ${quick.head?.slice(0, 7) ?? "no commit"} to ${head?.slice(0, 7) ?? "no commit"} during the quick fix.`;
      const hint =
        "Nothing was put back. If that was not you, read `git reflog`: a commit may hold your own edits too.";
      warn(tools, "head-moved", message, hint);
    }
    const { files, notCompared } = await pack.diff({ from: quick.checkpoint, patch: true });
    const changed = [...files.filter(({ ignored }) => !ignored).map(({ path }) => path), ...notCompared];
    if (changed.length === 0) return block(tools, `The agent changed no file. It said: ${attempt}`, { quick });

    // No clean checkout follows, so ignored tests and settings count too.
    const seen = files.map((file) => ({ ...file, ignored: undefined }));
    const tests = [...frozenAmong(seen, await guardOf(tools, progress)), ...notCompared.filter(looksLikeTest)];
    const undo = `Take the edits back with \`agentpack restore ${quick.checkpoint} --write\`.`;
    const run = testCommand ? await runTests(tools, testCommand, folder) : undefined;
    if (run && !run.passed) {
      await recordRound({ ...progress, attempt }, tools, run.said);
      return block(tools, `The quick fix did not pass: ${run.said} ${undo}`, {
        quick,
        attempt,
        evidence: run.evidence,
      });
    }
    const state = head === quick.head ? ", uncommitted" : "; HEAD moved, so some of it may be committed";
    const doubt =
      tests.length > 0 ? ` That verifies nothing, since the fix changed tests or what runs them: ${some(tests)}.` : "";
    const verdict = run ? run.said + doubt : "No test command is known, so nothing verified it.";
    const message = `Edited ${some(changed)}${state}. ${verdict} ${undo}`;
    return {
      summary: attempt,
      progress: { quick },
      result: { outcome: run && !doubt ? "passed" : "unverified", message },
    };
  },
};

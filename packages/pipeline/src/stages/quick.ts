import { summaryOf } from "../reply.ts";
import { frozenAmong } from "./frozen.ts";
import { outputOf } from "./material.ts";
import { block, recordRound } from "./rounds.ts";
import { runTests } from "./run-tests.ts";
import { type Stage, some, warn } from "./stage.ts";

export const quick: Stage = {
  role: "builder",
  agent: "building",
  writes: "Edit files in your working tree",
  async run(progress, tools) {
    const { pack, passport } = tools;
    const { from } = await pack.diff();
    const material = { Request: passport.objective, "The last test run": await outputOf(pack, progress.evidence) };
    const attempt = summaryOf(await tools.agent("quick", material), "No account was given.");
    const changes = (await pack.diff({ from, patch: true })).files.filter(({ ignored }) => !ignored);
    const undo = `Take the edits back with \`agentpack restore ${from} --write\`.`;
    if (changes.length === 0 && !progress.attempt)
      return block(tools, `The agent changed no file. It said: ${attempt}`, {});

    const edited = changes.length > 0 ? `Edited ${some(changes.map(({ path }) => path))}, uncommitted.` : "";
    const { testCommand } = progress;
    const run = testCommand ? await runTests(tools, testCommand) : undefined;
    if (run && !run.passed) {
      await recordRound({ ...progress, attempt }, tools, run.said);
      return block(tools, `The quick fix did not pass: ${run.said} ${undo}`, { attempt, evidence: run.evidence });
    }
    const tests = frozenAmong(changes, [], testCommand ?? "");
    if (run && tests.length > 0) {
      warn(
        tools,
        "tests-edited",
        `The fix also changed tests: ${some(tests)}.`,
        `Read \`agentpack diff ${from} --patch\`.`,
      );
    }
    const message = `${edited} ${run?.said ?? "No test command is known, so nothing verified it."} ${undo}`.trim();
    return { summary: attempt, result: { outcome: run ? "passed" : "unverified", message } };
  },
};

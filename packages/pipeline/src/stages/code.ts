import { summaryOf } from "../reply.ts";
import { outputOf, planOf } from "./material.ts";
import type { Stage } from "./stage.ts";

export const code: Stage = {
  role: "builder",
  agent: "building",
  writes: "Edit files and commit in the task's worktree",
  inLoop: true,
  async run(progress, tools) {
    const { pack, passport } = tools;
    const reply = await tools.agent("code", {
      Request: passport.objective,
      Plan: await planOf(pack),
      Research: await outputOf(pack, progress.research),
      "Frozen tests": progress.tests.join("\n"),
      "The last test run": await outputOf(pack, progress.evidence),
    });
    const attempt = summaryOf(reply, "No account was given.");
    return { summary: `The writer says: ${attempt}`, progress: { next: "test", attempt } };
  },
};

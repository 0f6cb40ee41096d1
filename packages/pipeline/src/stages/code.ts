import { outputOf, planOf } from "./material.ts";
import type { Stage } from "./stage.ts";
import { write } from "./writer.ts";

export const code: Stage = {
  role: "builder",
  agent: "building",
  writes: "Edit files and commit in the task's worktree",
  inLoop: true,
  async run(progress, tools) {
    const { pack, passport } = tools;
    const attempt = await write(tools, progress, "code", {
      Request: passport.objective,
      Plan: await planOf(pack),
      Research: await outputOf(pack, progress.research),
      "Frozen tests": progress.tests.join("\n"),
      "The last test run": await outputOf(pack, progress.evidence),
    });
    return { summary: `The writer says: ${attempt}`, progress: { next: "test", attempt } };
  },
};

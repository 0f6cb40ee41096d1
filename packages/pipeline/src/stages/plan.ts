import { AgentpackError, oneLine } from "@agentpack/core";
import * as v from "valibot";
import { consult } from "./consult.ts";
import { outputOf } from "./material.ts";
import type { Stage } from "./stage.ts";

const line = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4000));
const lines = v.optional(v.pipe(v.array(line), v.maxLength(50)), () => []);

const schema = v.object({
  goal: v.optional(line),
  assumptions: lines,
  files: lines,
  steps: v.pipe(v.array(line), v.nonEmpty(), v.maxLength(50)),
  risks: lines,
  validation: lines,
  testable: v.optional(v.boolean(), true),
});

export const plan: Stage = {
  role: "scout",
  agent: "planning",
  async run({ research, testCommand }, tools) {
    const { pack, passport, workspace, options } = tools;
    const material = {
      Request: passport.objective,
      Research: await outputOf(pack, research),
      "Test command": testCommand ?? "None is known, so the criteria will be judged by reading the change.",
    };
    const { testable, files: named, ...content } = await consult(tools, "plan", material, schema);
    const files: string[] = [];
    const notes: string[] = [];
    for (const path of named) {
      try {
        files.push(await workspace.files.resolve(path));
      } catch (error) {
        if (!(error instanceof AgentpackError)) throw error;
        notes.push(`Not among the plan's files: ${error.message}`);
      }
    }
    const stored = (await pack.setPlan({ plan: { ...content, files, notes } })).plan;
    tools.emit({ type: "plan", steps: stored.steps });
    const byReview = !testable || !testCommand;
    const steps = stored.steps.map(({ text }, at) => `${at + 1}. ${oneLine(text, 160)}`).join(" ");
    const judge = byReview ? "A reviewer will judge its criteria." : "Tests will judge it.";
    const result =
      options.mode === "plan" ? ({ outcome: "planned", message: "The plan is stored." } as const) : undefined;
    return {
      summary: `${oneLine(stored.goal, 200)}: ${steps} ${judge}`,
      progress: { next: "worktree", byReview },
      result,
    };
  },
};

import { verdictSchema } from "../reply.ts";
import { consult } from "./consult.ts";
import { changeOf, planOf } from "./material.ts";
import { failRound } from "./rounds.ts";
import { type Stage, some } from "./stage.ts";

export const critique: Stage = {
  role: "reviewer",
  agent: "planning",
  inLoop: true,
  async run(progress, tools) {
    const { pack, passport } = tools;
    const { evidence, output } = await pack.show({ id: progress.evidence ?? "" });
    const material = {
      Request: passport.objective,
      Plan: await planOf(pack),
      "The test writer's change": await changeOf(pack, progress),
      [`The test run, whose outcome is ${evidence?.outcome}`]: output || "No output.",
    };
    const { approved, reason } = await consult(tools, "critique", material, verdictSchema);
    if (!approved) return failRound(progress, tools, "write-tests", `The critic rejected the tests. ${reason}`);
    const frozen = `These tests are frozen: ${some(progress.tests)}.`;
    await pack.recordDecision({ text: frozen, files: progress.tests });
    return { summary: `${frozen} ${reason}`, progress: { next: "code", round: 1, attempt: undefined } };
  },
};

import { verdictSchema } from "../reply.ts";
import { consult } from "./consult.ts";
import { changeOf } from "./material.ts";
import { failRound } from "./rounds.ts";
import type { Specialist, Stage } from "./stage.ts";
import { inTeam } from "./team.ts";

const describe = ({ approved, reason }: { approved: boolean; reason: string }): string =>
  `${approved ? "Approved" : "Rejected"}. ${reason}`;

export const review: Stage = {
  role: "reviewer",
  agent: "planning",
  inLoop: true,
  async run(progress, tools) {
    const { pack, passport, options } = tools;
    const { validation } = (await pack.plan()).plan;
    const criteria = validation.length > 0 ? validation : [passport.objective];
    const material = {
      Request: passport.objective,
      Criteria: criteria.map((criterion) => `- ${criterion}`).join("\n"),
      Change: await changeOf(pack, progress),
    };
    const judge = (specialist?: Specialist) => consult(tools, "review", material, verdictSchema, specialist);
    const verdicts = options.team
      ? (await inTeam(tools, "review", options.team, judge, describe)).map(({ report }) => report)
      : [await judge()];
    const objections = verdicts.filter(({ approved }) => !approved);
    const reasons = (objections.length > 0 ? objections : verdicts).map(({ reason }) => reason).join(" ");
    if (objections.length > 0) return failRound(progress, tools, "code", `The reviewer rejected it. ${reasons}`);
    return { summary: `The reviewer accepted it. ${reasons}`, progress: { next: "commit" } };
  },
};

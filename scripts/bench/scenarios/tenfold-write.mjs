import { withDecisions } from "../project/checks.mjs";

export { tenTimes as fixture } from "../project/ten-times.mjs";
export const beside = "a tenth";
export const target = 1.2;

export async function run(project, measure) {
  const { usual } = project;
  await withDecisions(project, (nextText) =>
    withDecisions(usual, (nextUsualText) =>
      measure(async () => ({
        theirs: await usual.agentpack("record", "decision", nextUsualText()),
        ours: await project.agentpack("record", "decision", nextText()),
      })),
    ),
  );
}

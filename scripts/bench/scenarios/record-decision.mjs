import { withDecisions } from "../project/checks.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 2;

export async function run(project, measure) {
  await withDecisions(project, (nextText) =>
    measure(async () => (await project.agentpack("record", "decision", nextText())).ms),
  );
}

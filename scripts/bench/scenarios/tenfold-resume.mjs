import { checkResume } from "../project/checks.mjs";

export { tenTimes as fixture } from "../project/ten-times.mjs";
export const beside = "a tenth";
export const target = 2.5;
export const maxRuns = 11;

async function resume(project) {
  const result = await project.agentpack("resume");
  checkResume(project, result.stdout);
  return result;
}

export async function run(project, measure) {
  await measure(async () => ({ theirs: await resume(project.usual), ours: await resume(project) }));
}

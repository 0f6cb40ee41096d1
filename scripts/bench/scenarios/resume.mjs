import { checkResume } from "../project/checks.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

export async function run(project, measure) {
  await measure(async () => {
    const { ms, stdout } = await project.agentpack("resume");
    checkResume(project, stdout);
    return ms;
  });
}

import assert from "node:assert/strict";

export { manyTasks as fixture } from "../project/many-tasks.mjs";
export const target = 4;

export async function run({ agentpack, title, count }, measure) {
  await measure(async (round) => {
    await agentpack("task", "park");
    await agentpack("task", "start", `Round ${round}`);
    const { ms, stdout } = await agentpack("task", "list");
    assert.equal(stdout.split(title).length - 1, count, "every task should be listed");
    assert.ok(stdout.includes(`Round ${round}`), "the latest change should show");
    return ms;
  });
}

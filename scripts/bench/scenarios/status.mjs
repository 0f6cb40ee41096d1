import assert from "node:assert/strict";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

export async function run({ agentpack, title }, measure) {
  await measure(async () => {
    const { ms, stdout } = await agentpack("status");
    assert.ok(stdout.includes(title), "the status should name the task");
    assert.match(stdout, /passed, stale: .*packages\//);
    assert.match(stdout, /stale-source/);
    return ms;
  });
}

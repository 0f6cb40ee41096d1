import assert from "node:assert/strict";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 5;

export async function run({ agentpack, objective }, measure) {
  await measure(async () => {
    const { ms, stdout } = await agentpack("resume");
    assert.ok(stdout.includes(objective), "the resume should give the objective");
    assert.match(stdout, /passed, stale: .*packages\//);
    assert.match(stdout, /\(changed, stale\)/);
    assert.match(stdout, /Omitted: .*\d{3,} decisions/);
    return ms;
  });
}

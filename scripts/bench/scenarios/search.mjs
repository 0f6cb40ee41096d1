import assert from "node:assert/strict";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 5;

/** Each search follows a write, and must find it among hits of every kind. */
export async function run({ agentpack, prose }, measure) {
  await measure(async (round) => {
    const name = `quokkaRound${round}`;
    await agentpack("record", "decision", `Call ${name} when the module cache fails. ${prose()}`);
    const { ms, stdout } = await agentpack("search", name, "module", "cache", "fails");
    assert.ok(stdout.split("\n")[1].includes(name), "the decision just written should come first");
    assert.equal(stdout.match(/^\w{12} {2}/gm).length, 10, "there should be ten hits");
    return ms;
  });
}

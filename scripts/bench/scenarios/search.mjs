import assert from "node:assert/strict";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

/** The slow case: each search follows a write, and finds evidence, whose freshness takes a scan of the worktree. */
export async function run({ agentpack, prose }, measure) {
  await measure(async (round) => {
    const name = `quokka${"x".repeat(round + 1)}`;
    await agentpack("record", "decision", `Call ${name} before the typecheck. ${prose()}`);
    const { ms, stdout } = await agentpack("search", name, "typecheck", "module", "--limit", "20");
    assert.ok(stdout.split("\n")[1].includes(name), "the decision just written should come first");
    assert.match(stdout, /^ {2}\(stale\) node /m);
    return ms;
  });
}

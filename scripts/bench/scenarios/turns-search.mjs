import assert from "node:assert/strict";

export { pastChats as fixture } from "../project/past-chats.mjs";
export const target = 5;

/** A rare word and two common ones, just after a new turn. */
export async function run({ agentpack, ask }, measure) {
  await measure(async (round) => {
    await ask(`Search round ${round}`);
    const { ms, stdout } = await agentpack("search", `quokka${round + 100}x7`, "module", "option");
    assert.ok(stdout.includes(`quokka${round + 100}x7`), "the turn with the rare word should be found");
    return ms;
  });
}

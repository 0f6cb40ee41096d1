import assert from "node:assert/strict";

export { pastChats as fixture } from "../project/past-chats.mjs";
export const target = 5;

/** The slow case, in which dates have to be read. */
export async function run({ agentpack, ask }, measure) {
  await measure(async (round) => {
    await ask(`Log round ${round}`);
    const { ms, stdout } = await agentpack("log", "--since", "100 days ago", "--until", "90 days ago");
    assert.equal(stdout.match(/Asked: /g).length, 30);
    return ms;
  });
}

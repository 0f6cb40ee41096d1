import assert from "node:assert/strict";

export { pastChats as fixture } from "../project/past-chats.mjs";
export const target = 5;

/** A whole file that every chat has edited, just after a new turn. */
export async function run({ agentpack, ask, hot }, measure) {
  await measure(async (round) => {
    await ask(`Why round ${round}`);
    const { ms, stdout } = await agentpack("why", hot);
    assert.match(stdout, /Asked: .*quokka/);
    return ms;
  });
}

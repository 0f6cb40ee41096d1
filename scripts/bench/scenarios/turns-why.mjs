import assert from "node:assert/strict";

export { pastChats as fixture } from "../project/past-chats.mjs";
export const target = 5;

/** A line of a file that every chat has edited, just after a new turn. */
export async function run({ agentpack, json, ask, hot }, measure) {
  const { from } = (await json("why", hot)).lines.findLast(({ turn }) => turn);
  await measure(async (round) => {
    await ask(`Why round ${round}`);
    const { ms, stdout } = await agentpack("why", `${hot}:${from}`);
    assert.match(stdout, /Asked: .*quokka/);
    return ms;
  });
}

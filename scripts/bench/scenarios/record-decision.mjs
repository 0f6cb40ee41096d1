import assert from "node:assert/strict";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 2.5;

export async function run({ agentpack, json, prose }, measure) {
  const written = [];
  await measure(async (round) => {
    written.push(`${prose()} (${round})`);
    return (await agentpack("record", "decision", written.at(-1))).ms;
  });
  // The numbers tell the records apart, and redaction may have changed the prose.
  const { events } = await json("replay", "--type", "decision", "--limit", String(written.length));
  const rounds = (texts) => texts.map((text) => /\((\d+)\)$/.exec(text)?.[1]);
  assert.deepEqual(rounds(events.map(({ text }) => text)), rounds(written), "every decision should be in the ledger");
}

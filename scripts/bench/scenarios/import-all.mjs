import assert from "node:assert/strict";

export { transcripts as fixture } from "../project/past-chats.mjs";
export const beside = "JSON.parse";
export const maxMegabytes = 250;
export const target = 30;
export const maxRuns = 2;
export const warmUp = 0;

const PARSE = `const fs = require("node:fs"), folder = process.argv[1];
for (const name of fs.readdirSync(folder))
  for (const line of fs.readFileSync(folder + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;

export async function run({ startOver, limited, limitedAgentpack, folder, turns }, measure) {
  await measure(async () => {
    await startOver();
    const theirs = await limited(process.execPath, "-e", PARSE, folder);
    const ours = await limitedAgentpack("import", "--all");
    assert.deepEqual([ours.json.turns, ours.json.unread], [turns, []]);
    return { ours, theirs };
  });
}

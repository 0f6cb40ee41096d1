import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkResume } from "../project/checks.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

/** The slow case: the files are in a state that no command has seen, so nothing about it is remembered. */
export async function run(project, measure) {
  const file = join(project.root, project.edited);
  const original = readFileSync(file);
  await measure(async (round) => {
    appendFileSync(file, `// Before resume ${round}\n`);
    const { ms, stdout } = await project.agentpack("resume");
    checkResume(project, stdout);
    assert.ok(stdout.includes(project.edited), "the resume should name the edited file");
    return ms;
  });
  writeFileSync(file, original);
}

// Activities of your own. These are scripted; yours would give the resume to a model and apply its edits.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

const CODE = 'export const greet = (name) => "Hello, " + name;\n';
const TEST = `import assert from "node:assert";
import { test } from "node:test";
import { greet } from "./greet.mjs";

test("greets by name", () => assert.equal(greet("Ada"), "Hello, Ada"));
`;

export async function writeCode({ pack, root }) {
  await writeFile(join(root, "greet.mjs"), CODE);
  await pack.recordDecision({ text: "Take the name as an argument", files: ["greet.mjs"] });
}

export async function writeTest({ pack, root, signal }) {
  await pack.note({ text: "Testing with node:test" });
  await writeFile(join(root, "greet.test.mjs"), "// to do\n");
  console.log("Thinking about the test. Kill this worker now, and another takes over.");
  await setTimeout(Number(process.env.THINK_SECONDS ?? 0) * 1000, undefined, { signal });
  await writeFile(join(root, "greet.test.mjs"), TEST);
  await pack.recordDecision({ text: "One test is enough", files: ["greet.test.mjs"] });
}

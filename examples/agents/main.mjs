// node main.mjs (langchain | openai) <request>, in a scratch repository. Kill it while it thinks, and tell the other
// one to "continue".
import { setTimeout } from "node:timers/promises";
import { openPack } from "@agentpack/node";
import { toolsIn } from "./tools.mjs";

const write = (path, content) => ({ name: "write_file", args: { path, content } });
const runTests = { name: "shell", args: { command: "node --test" } };
const TEST = `import assert from "node:assert";
import { test } from "node:test";
test("greets by name", async () => assert.equal((await import("./greet.mjs")).greet("Ada"), "Hello, Ada"));
`;

const think = async () => {
  console.log("Thinking");
  await setTimeout(Number(process.env.THINK_SECONDS ?? 0) * 1000);
};
const begin = [write("greet.test.mjs", TEST), runTests, think];
const finish = [write("greet.mjs", 'export const greet = (name) => "Hello, " + name;\n'), runTests, "All tests pass."];

let steps;
async function reply(instructions) {
  // All that it knows of earlier work is in its instructions.
  steps ??= /`node --test` failed.*greet\.test\.mjs/s.test(instructions) ? finish : [...begin, ...finish];
  if (steps[0] === think) await steps.shift()();
  return steps.shift();
}

const [sdk, request] = process.argv.slice(2);
const { ask } = await (sdk === "openai" ? import("./openai.mjs") : import("./langchain.mjs"));
console.log(await ask(await openPack(), toolsIn("."), reply, request));

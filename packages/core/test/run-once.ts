import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gitWorkspace } from "@agentpack/git";
import { locate } from "@agentpack/store-fs";

const ONLY_READS = /^(?:node --test|npm )[^|&;>]*$/;
const seen = new Map();

const contentOf = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== ".git" && name !== ".agentpack")
    .map((entry) => {
      const path = join(folder, entry.name);
      return [entry.name, entry.isDirectory() ? contentOf(path) : readFileSync(path, "utf8")];
    });

/** A real workspace that runs a test command once for each content, and repeats that run's output from then on. */
export async function runningOnce({ root }) {
  const workspace = gitWorkspace(await locate(root));
  async function run(request) {
    if (!ONLY_READS.test(request.command)) return workspace.runner.run(request);
    const key = JSON.stringify([request.command, contentOf(root)]);
    if (!seen.has(key)) {
      const chunks = [];
      const exit = await workspace.runner.run({ ...request, onOutput: (chunk) => chunks.push(Buffer.from(chunk)) });
      seen.set(key, { exit, output: Buffer.concat(chunks).toString().split(root) });
    }
    const { exit, output } = seen.get(key);
    request.onOutput(Buffer.from(output.join(root)), "stdout");
    return exit;
  }
  return { ...workspace, runner: { ...workspace.runner, run } };
}

import { memoryWorkspace } from "@agentpack/core";
import { workspaceContract } from "@agentpack/core/testing";
import { packOptions } from "@agentpack/node";
import { describe, test } from "vitest";
import { tempRepo } from "#kit";

async function inGit() {
  const repo = tempRepo({});
  const { workspace } = await packOptions(repo.root);
  return { workspace, write: (path, content) => repo.write({ [path]: content }), remove: repo.remove };
}

function inMemory() {
  const workspace = memoryWorkspace();
  return { workspace, write: workspace.write, remove: workspace.remove };
}

describe.each([inGit, inMemory].map((open) => [open.name, open]))("%s", (_, open) => {
  for (const { name, run } of workspaceContract) test(name, () => run(open));
});

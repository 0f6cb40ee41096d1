import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Progress } from "../progress.ts";
import { entriesOf, git } from "./git.ts";
import type { Tools } from "./stage.ts";

export async function inScratch<Value>(use: (dir: string) => Promise<Value>): Promise<Value> {
  const dir = await mkdtemp(join(tmpdir(), "agentpack-pipeline-"));
  try {
    return await use(dir);
  } finally {
    // What a test left there may not be removable, which says nothing about the verdict.
    await rm(dir, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

/** Stages all but what the test run left. */
export async function stageAll(tools: Tools, leftovers: string[], index?: string): Promise<void> {
  await git(tools, ["add", "--all"], { index });
  if (leftovers.length === 0) return;
  await git(tools, ["update-index", "--force-remove", "-z", "--stdin"], { index, input: `${leftovers.join("\0")}\0` });
}

/** The tree of the files as they are. An agent or a hook can make the worktree's own index say otherwise. */
export const treeOfFiles = (tools: Tools, { worktree }: Progress, leftovers: string[]): Promise<string> =>
  inScratch(async (dir) => {
    const index = join(dir, "index");
    await git(tools, ["read-tree", worktree?.head ?? "HEAD"], { index });
    await stageAll(tools, leftovers, index);
    return (await git(tools, ["write-tree"], { index })).trim();
  });

/** Takes the pipeline's own branch and its index back to their base. The files stay as they are. */
export async function uncommit(tools: Tools, { worktree }: Progress): Promise<void> {
  if (!worktree || (await tools.workspace.repository.head()).branch !== worktree.branch) return;
  const assumed = entriesOf(await git(tools, ["ls-files", "-v", "-z"])).filter((entry) => /^[a-z]/.test(entry));
  const input = assumed.map((entry) => `${entry.slice(2)}\0`).join("");
  if (input) await git(tools, ["update-index", "--no-assume-unchanged", "-z", "--stdin"], { input });
  await git(tools, ["reset", "--quiet", "--mixed", worktree.head, "--"]);
}

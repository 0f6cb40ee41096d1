import { lstatSync } from "node:fs";
import { join } from "node:path";
import { oneLine } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { locate } from "@agentpack/store-fs";
import { detectSetupCommand } from "../commands.ts";
import type { Progress } from "../progress.ts";
import { entriesOf, git } from "./git.ts";
import { runPlainly } from "./run-tests.ts";
import { some, type Tools } from "./stage.ts";
import { inScratch, treeOfFiles } from "./tree.ts";

/** Ignored files written since the set-up, newest first. Snapshots skip ignored folders, so this goes by time. */
export async function ignoredWrites(tools: Tools, { worktree }: Progress): Promise<string[]> {
  const ignored = entriesOf(await git(tools, ["ls-files", "--others", "--ignored", "--exclude-standard", "-z"]));
  const timeOf = (path: string) => lstatSync(join(tools.workspace.root, path), { throwIfNoEntry: false })?.ctimeMs;
  return ignored
    .filter((path) => !path.startsWith(".agentpack/"))
    .map((path) => ({ path, at: timeOf(path) ?? Date.now() }))
    .filter(({ at }) => at > (worktree?.readyAt ?? 0))
    .sort((a, b) => b.at - a.at)
    .map(({ path }) => path);
}

/** Why a pass does not hold without those ignored files, if it does not. */
export async function failureWithout(
  tools: Tools,
  progress: Progress,
  ignored: string[],
  leftovers: string[],
): Promise<string | undefined> {
  if (ignored.length === 0) return undefined;
  const { workspace, options } = tools;
  const { worktree, folder = ".", testCommand } = progress;
  const tree = await treeOfFiles(tools, progress, leftovers);
  const setup = options.setupCommand ?? worktree?.setupCommand ?? detectSetupCommand(workspace.root, folder);
  return inScratch(async (cwd) => {
    // A clone, since tests may ask git about their project, and it leaves no trace in the user's repository.
    await git(tools, ["clone", "--quiet", "--shared", "--no-checkout", workspace.root, cwd]);
    await git(tools, ["read-tree", "--reset", "-u", tree], { cwd });
    const { runner } = gitWorkspace({ ...(await locate(cwd)), cwd: join(cwd, folder) });
    for (const command of [setup, testCommand]) {
      const run = command ? await runPlainly(runner, options, command) : undefined;
      if (!run || run.ok) continue;
      const lacking = `which lacks what git ignores: ${some(ignored)}`;
      return `\`${command}\` fails on a clean checkout, ${lacking}. ${oneLine(run.output, 1500)}`;
    }
    return undefined;
  });
}

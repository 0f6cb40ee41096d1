import { existsSync } from "node:fs";
import type { Progress } from "../progress.ts";
import type { Material, PromptName } from "../prompts.ts";
import { summaryOf } from "../reply.ts";
import { some, type Tools, warn } from "./stage.ts";
import { uncommit } from "./tree.ts";

/** Gives a function that warns of what has changed in the user's tree since. */
async function watch(tools: Tools, root: string): Promise<() => Promise<void>> {
  const { files, repository } = (await tools.open(root)).workspace;
  const [before, { head }] = [await files.scan(), await repository.head()];
  await before.save();
  return async () => {
    const changed = ((await (await files.scan()).changedSince(before.fingerprint)) ?? []).map(({ path }) => path);
    if ((await repository.head()).head !== head) changed.push("HEAD");
    if (changed.length === 0) return;
    const message = `In your own working tree, ${some(changed)} changed while the agent ran.`;
    // The user may be at work there, so nothing is put back.
    const hint = `Nothing was put back. If that was not you, see \`agentpack checkpoint list\` and \`git status\` in ${root}.`;
    warn(tools, "own-tree-changed", message, hint);
  };
}

/** A writer's turn in the task's worktree. Gives its account. Its edits stay, and its commits do not. */
export async function write(tools: Tools, progress: Progress, prompt: PromptName, material: Material): Promise<string> {
  const origin = progress.worktree?.origin;
  const report = origin && existsSync(origin) ? await watch(tools, origin) : undefined;
  try {
    return summaryOf(await tools.agent(prompt, material), "No account was given.");
  } finally {
    await report?.();
    if (!tools.options.signal.aborted) await uncommit(tools, progress);
  }
}

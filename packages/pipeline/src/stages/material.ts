import type { Pack } from "@agentpack/core";
import type { Progress } from "../progress.ts";

// What prompts quote from the passport in full, where the resume has room only for a line.

export const outputOf = async (pack: Pack, id: string | undefined): Promise<string | undefined> =>
  id && (await pack.show({ id })).output;

export const planOf = async (pack: Pack): Promise<string> => (await pack.exportPlan()).markdown;

/** All that was changed in the task's worktree. */
export async function changeOf(pack: Pack, { worktree }: Progress): Promise<string> {
  const { files } = await pack.diff({ from: worktree?.checkpoint, patch: true });
  return files.flatMap(({ patch, ignored }) => (ignored ? [] : (patch ?? ""))).join("");
}

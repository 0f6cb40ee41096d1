import type { Pack } from "@agentpack/core";
import { fitted } from "./patches.ts";
import type { Change } from "./types.ts";

/** A task's whole change, or that of one checkpoint. Of a turn it keeps only what stands beside a hunk. */
export async function changeOf(pack: Pack, checkpoint?: string, room?: number): Promise<Change> {
  const { files, turns, ...rest } = await pack.taskDiff({ checkpoint });
  return {
    ...rest,
    files: fitted(files, "git diff", room),
    turns: turns.map(({ id, client, request, following }) => ({ id, client, request, following })),
  };
}

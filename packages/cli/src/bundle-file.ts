import { closeSync, openSync, statSync } from "node:fs";
import { AgentpackError, oneLine, type Pack } from "@agentpack/core";
import { MAX_BUNDLE_BYTES } from "@agentpack/core/internal";
import { readUpTo } from "./terminal/stdin.ts";
import { typedPath } from "./typed-file.ts";

/** A bundle's bytes from a file, a pipe or `-`. One that is too large is refused before it is all read. */
export function readBundleFile(cwd: string, typed: string): Uint8Array {
  const path = typed === "-" ? "stdin" : typedPath(cwd, typed);
  const shown = oneLine(path, 300);
  const hint = "Name a file that `agentpack bundle export` wrote.";
  const found = typed === "-" ? null : statSync(path, { throwIfNoEntry: false });
  if (found === undefined) throw new AgentpackError("file-not-found", `There is no file ${shown}.`, hint);
  if (found?.isDirectory()) throw new AgentpackError("not-a-file", `${shown} is not a file.`, hint);
  const descriptor = found ? openSync(path, "r") : 0;
  try {
    const bytes = (found?.size ?? 0) <= MAX_BUNDLE_BYTES && readUpTo(descriptor, MAX_BUNDLE_BYTES);
    if (bytes) return bytes;
    throw new AgentpackError("over-limit", `${shown} is over a bundle's limit of 64 MiB. Nothing was written.`, hint);
  } finally {
    if (found) closeSync(descriptor);
  }
}

/** Refuses to replace anything but a bundle of this task, all of which the pack and worktree have. */
export async function refuseToLose(pack: Pack, path: string, task: string): Promise<void> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || (found.isFile() && found.size === 0)) return;
  const bytes = found.isFile() && found.size <= MAX_BUNDLE_BYTES ? readBundleFile(".", path) : null;
  const earlier = bytes && (await pack.importBundle({ bytes, withChanges: true }).catch(() => null));
  if (earlier?.taskId === task && earlier.outcome === "unchanged") return;
  const [problem, hint] =
    earlier?.taskId === task
      ? ["holds records or changes that are not here", "Import it first, or name another file with --output."]
      : ["is not a bundle of this task", "Name another file with --output, or remove that one first."];
  throw new AgentpackError("file-exists", `${oneLine(path)} exists, and ${problem}.`, hint);
}

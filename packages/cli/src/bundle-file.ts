import { closeSync, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { AgentpackError, inspectBundle, MAX_BUNDLE_BYTES, oneLine } from "@agentpack/core";
import { replaceFile } from "./export-file.ts";
import { readUpTo } from "./terminal/stdin.ts";

export const typedPath = (cwd: string, typed: string): string => resolve(cwd, typed.replaceAll("\\", "/"));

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

/** It replaces only an earlier bundle of the same task. */
export async function writeBundleFile(path: string, bytes: Uint8Array, task: string, inPack: boolean): Promise<void> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !(found.isFile() && found.size === 0)) {
    const readable = found.isFile() && found.size <= MAX_BUNDLE_BYTES;
    const earlier = readable ? await inspectBundle(readBundleFile(".", path)).catch(() => null) : null;
    if (earlier?.taskId !== task) {
      const hint = "Name another file with --output, or remove that one first.";
      throw new AgentpackError("file-exists", `${oneLine(path)} exists, and is not a bundle of this task.`, hint);
    }
  }
  replaceFile(path, bytes, inPack);
}

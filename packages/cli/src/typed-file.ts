import { closeSync, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { AgentpackError, decodeText, oneLine } from "@agentpack/core";
import { readStdin, readUpTo } from "./terminal/stdin.ts";

/** Only keeps a wrong file from filling the memory. Each input has limits of its own in core. */
const MAX_FILE_BYTES = 16 << 20;

export const typedPath = (cwd: string, typed: string): string => resolve(cwd, typed.replaceAll("\\", "/"));

/** The text of a file, or of stdin for `-`. The user typed this path, so it may lie outside the worktree, or be a pipe. */
export function readTypedFile(cwd: string, typed: string, hint: string): string {
  if (typed === "-") return readStdin("Stdin");
  const path = typedPath(cwd, typed);
  const found = /\n|[^/]{256}/.test(path) ? undefined : statSync(path, { throwIfNoEntry: false });
  const shown = oneLine(path, 300);
  if (!found) throw new AgentpackError("file-not-found", `There is no file ${shown}.`, hint);
  if (!found.isFile() && !found.isFIFO()) throw new AgentpackError("not-a-file", `${shown} is not a file.`, hint);
  const descriptor = openSync(path, "r");
  try {
    // A pipe has no size to ask for, and may never end.
    const bytes = found.size <= MAX_FILE_BYTES && readUpTo(descriptor, MAX_FILE_BYTES);
    if (bytes) return decodeText(bytes, shown);
    throw new AgentpackError("over-limit", `${shown} is over 16 MiB.`, hint);
  } finally {
    closeSync(descriptor);
  }
}

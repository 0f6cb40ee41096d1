import type { FileChange, GitState, Place } from "@agentpack/core";
import { byPath, toText } from "../files/raw-path.ts";
import { isReserved } from "../files/resolve.ts";
import { readHead } from "./head.ts";
import { git, records } from "./native.ts";

const STATUS = ["status", "--porcelain=v1", "-z", "--untracked-files=all", "--renames", "--ignore-submodules=none"];

/** Folds the index's column and the worktree's into one change against HEAD. */
function changeOf(code: string, path: string, from: string | undefined): FileChange | null {
  if (from !== undefined && code.includes("R")) {
    return code[1] === "D" ? { path: from, change: "removed" } : { path, change: "renamed", from };
  }
  if (code === "AD" || code === "CD") return null;
  if (code === "??" || /[AC]/.test(code)) return { path, change: "added" };
  if (code === "UD" || code === "DU") return { path, change: "changed" };
  return { path, change: code.includes("D") ? "removed" : "changed" };
}

function parseStatus(output: string): FileChange[] {
  const changes = new Map<string, FileChange>();
  const fields = records(output).values();
  for (const field of fields) {
    const code = field.slice(0, 2);
    const from = /[RC]/.test(code) ? toText(fields.next().value ?? "") : undefined;
    const change = changeOf(code, toText(field.slice(3)).replace(/\/$/, ""), from);
    if (!change || isReserved(change.path)) continue;
    // A path comes twice when its removal is staged and the file is still there.
    changes.set(change.path, changes.has(change.path) ? { path: change.path, change: "changed" } : change);
  }
  return [...changes.values()].sort(byPath);
}

export async function readState(place: Place): Promise<GitState> {
  const [status, head] = await Promise.all([place.git && git(place.root, STATUS), readHead(place)]);
  return { available: place.git !== null, ...head, changes: status === null ? null : parseStatus(status) };
}

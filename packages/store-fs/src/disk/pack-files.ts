import { readdirSync, readFileSync, statSync } from "node:fs";
import { type Change, decodeText } from "@agentpack/core";
import { exactText } from "@agentpack/core/internal";
import { pendingPointers } from "../commit/overlay.ts";
import { CONFIG, packPath, pointerFile } from "../layout.ts";
import { unlessMissing } from "./errors.ts";

export function readText(packDir: string, path: string): string | null {
  const file = packPath(packDir, path);
  const bytes = unlessMissing(() => (statSync(file).isFile() ? readFileSync(file) : null));
  if (!bytes) return null;
  // The settings are the user's own file, and an edit of this text must give it back its BOM.
  return (path === CONFIG && exactText(bytes)) || decodeText(bytes);
}

export function foldersIn(packDir: string, path: string): string[] {
  const entries = unlessMissing(() => readdirSync(packPath(packDir, path), { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export function currentTask(packDir: string, worktree: string, pending: Change[]): string | null {
  const pointers = pendingPointers(pending);
  const id = pointers.has(worktree) ? pointers.get(worktree) : readText(packDir, pointerFile(worktree))?.trim();
  return id || null;
}

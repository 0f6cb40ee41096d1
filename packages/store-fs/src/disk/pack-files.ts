import { readdirSync, readFileSync, statSync } from "node:fs";
import type { Change } from "@agentpack/core";
import { decodeText } from "@agentpack/core/internal";
import { pendingPointers } from "../commit/overlay.ts";
import { packPath, pointerFile } from "../layout.ts";
import { unlessMissing } from "./errors.ts";

export function readText(packDir: string, path: string): string | null {
  const file = packPath(packDir, path);
  return unlessMissing(() => (statSync(file).isFile() ? decodeText(readFileSync(file)) : null));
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

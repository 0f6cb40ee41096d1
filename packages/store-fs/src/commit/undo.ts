import { rmdirSync } from "node:fs";
import { attempt } from "@agentpack/core/internal";
import { makeFolders } from "../disk/files.ts";

/** The steps that take back a write, in the order in which their causes happened. */
export type Undo = (() => void)[];

/** Runs `write`, and takes back what it did if it fails. */
export function undoable(write: (undo: Undo) => void): void {
  const undo: Undo = [];
  try {
    write(undo);
  } catch (error) {
    for (const step of undo.reverse()) attempt(step);
    throw error;
  }
}

export function makeFoldersUndoably(packDir: string, folder: string, undo: Undo): void {
  const made: string[] = [];
  undo.push(() => {
    for (const path of made.reverse()) rmdirSync(path);
  });
  makeFolders(packDir, folder, made);
}

import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { encodeText } from "@agentpack/core/internal";
import { missingFolders, readText } from "./disk.ts";
import type { Changes, FileChange } from "./types.ts";

/** A client that reads the file meanwhile sees all of the old text or all of the new. */
function put({ path, encoding }: FileChange, text: string | null, mode: number | undefined): void {
  if (text === null) {
    rmSync(path, { force: true });
    return;
  }
  mkdirSync(dirname(path), { recursive: true, mode: mode === 0o600 ? 0o700 : undefined });
  // A process that was killed here left its copy of the file. One that is still here fails, and changes nothing.
  const stem = `${basename(path)}.agentpack-`;
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(stem) && name.endsWith(".tmp")) rmSync(join(dirname(path), name), { force: true });
  }
  const temp = join(dirname(path), `${stem}${process.pid}.tmp`);
  try {
    writeFileSync(temp, encodeText(text, encoding), { flag: "wx", flush: true, mode });
    if (mode !== undefined) chmodSync(temp, mode);
    renameSync(temp, path);
  } finally {
    rmSync(temp, { force: true });
  }
}

function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

/** Makes all the changes, or none. */
export function apply(plan: Changes): void {
  const changes = plan.record ? [...plan.changes, plan.record] : plan.changes;
  const overtaken = changes.find(({ path, before }) => readText(path).text !== before);
  if (overtaken) {
    const message = `${overtaken.path} changed while the install was being planned.`;
    throw new AgentpackError("locked", message, "Nothing was written. Run the command again.");
  }
  const fresh = changes.flatMap(({ path }) => missingFolders(path));
  const undo: (() => void)[] = [];
  try {
    for (const change of changes) {
      const mode = change.before === null ? undefined : statSync(change.path).mode & 0o777;
      put(change, change.after, change.mode ?? mode);
      undo.unshift(() => put(change, change.before, mode));
    }
  } catch (error) {
    for (const step of undo) step();
    removeEmpty(fresh);
    throw error;
  }
  removeEmpty(plan.emptied);
}

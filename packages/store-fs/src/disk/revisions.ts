import { lstatSync } from "node:fs";
import { sep } from "node:path";
import { isTaskId, LEDGER, packPath } from "../layout.ts";

/** Null while the file is so new that a further change could get the same time. */
function revisionOf(file: string, now: number): string | null {
  const stat = lstatSync(file, { throwIfNoEntry: false });
  if (!stat) return "none";
  const tickMs = stat.ctimeMs % 1000 === 0 ? 2000 : 50;
  if (!stat.isFile() || now - Math.max(stat.ctimeMs, stat.mtimeMs) < tickMs) return null;
  return `${stat.ino}.${stat.size}.${Math.floor(stat.mtimeMs)}.${Math.floor(stat.ctimeMs)}`;
}

/** For each task, a text that changes with its ledger or its passport, or null where the files cannot tell. */
export function taskRevisions(packDir: string, ids: string[]): (string | null)[] {
  const tasks = packPath(packDir, "tasks") + sep;
  const now = Date.now();
  return ids.map((id) => {
    const ledger = isTaskId(id) ? revisionOf(tasks + id + sep + LEDGER, now) : null;
    const view = ledger && revisionOf(`${tasks}${id}${sep}passport.json`, now);
    return view && `${ledger} ${view}`;
  });
}

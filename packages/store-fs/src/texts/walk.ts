import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { StoredText } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { unlessMissing } from "../disk/errors.ts";
import { LEDGER, PACK, packPath, SPOOL } from "../layout.ts";
import type { Spool } from "../spool/folder.ts";

/** A file that may hold what someone recorded. */
export interface Located {
  /** As it is reported: relative to the pack, or absolute outside it. */
  path: string;
  file: string;
  /** The folder whose temporary folder is on the same disk. */
  home: string;
  role: StoredText["role"];
}

// Settings, locks, pointers, snapshots, generated snippets and file hashes hold no record's text.
// Copies of clients' settings must stay exact, to be put back.
const PASSED_OVER =
  /^(?:config\.json|sync\/remote|\.git|\.npmignore|shadow\.git|lock|instructions|bin|clients|private|install\.json|tasks\/current|worktrees\/[^/]+\/(?:current|spool-receipt)|(?:restores|pipeline)\/[^/]+\.lock|cache\/(?:envs|stat|sums|trees)-[\da-f]{12})$/;

function roleOf(path: string): StoredText["role"] {
  if (/^(?:tasks\/[^/]+\/)?events\.jsonl$/.test(path)) return "ledger";
  if (/^(?:state|sources|tasks\/[^/]+\/passport)\.json$/.test(path)) return "view";
  return /^(?:cache|tmp)\//.test(path) ? "derived" : "file";
}

/** No link is followed. A folder that cannot be listed is given like a file, and then fails to be read like one. */
function* below(home: string, folder: string): Generator<string> {
  const entries = attempt(() => unlessMissing(() => readdirSync(join(home, folder), { withFileTypes: true })) ?? []);
  if (!entries) yield folder;
  for (const entry of entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? []) {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (PASSED_OVER.test(path)) continue;
    if (entry.isDirectory()) yield* below(home, path);
    else if (entry.isFile()) yield path;
  }
}

export const spoolHome = ({ root }: Spool): string | null => attempt(() => packPath(root, `${SPOOL}/${PACK}`));

/** The pack's files, then those of its spools. */
export function* locateTexts(packDir: string, spools: Spool[]): Generator<Located> {
  for (const path of below(packDir, "")) yield { path, file: join(packDir, path), home: packDir, role: roleOf(path) };
  for (const home of spools.flatMap((spool) => spoolHome(spool) ?? [])) {
    for (const path of below(home, "")) {
      const file = join(home, path);
      yield { path: file, file, home, role: path.startsWith("tmp/") ? "derived" : "file" };
    }
  }
}

/** Null if the file has gone meanwhile. */
export function bytesOf({ file }: Located): Buffer | "unreadable" | null {
  try {
    return unlessMissing(() => readFileSync(file));
  } catch {
    return "unreadable";
  }
}

/** The files of the private folder. All but the chats' ledgers can be rebuilt. */
export function* locateChats(home: string): Generator<Located> {
  for (const path of below(home, "")) {
    const file = join(home, path);
    yield { path: file, file, home, role: path.endsWith(`/${LEDGER}`) ? "ledger" : "derived" };
  }
}

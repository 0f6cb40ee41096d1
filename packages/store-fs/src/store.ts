import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Change, decodeText, type Place, type Store, type WorktreeEntry } from "@agentpack/core";
import { commitChange } from "./commit/commit.ts";
import { readJournal, recover } from "./commit/journal.ts";
import { pendingEvents, pendingFile, pendingPointers, pendingTasks } from "./commit/overlay.ts";
import { explained, unlessMissing } from "./disk/errors.ts";
import { makeFolders } from "./disk/files.ts";
import { replaceFile, sweep } from "./disk/temp.ts";
import { readConfig } from "./format.ts";
import { isName, isTaskId, ledgerFile, packPath, pointerFile, writablePath } from "./layout.ts";
import { findInLedger } from "./ledger/find.ts";
import { notAmong, readLedger } from "./ledger/read.ts";
import { LOCK_TIMEOUT_MS, withLock } from "./lock/lock.ts";
import { sharingWorktrees } from "./place/worktrees.ts";

export interface FsStoreOptions {
  /** How long a writer waits for a lock that does not change hands before it fails with `locked`. 30 s by default. */
  lockTimeoutMs?: number;
}

function readText(packDir: string, path: string): string | null {
  const file = packPath(packDir, path);
  return unlessMissing(() => (statSync(file).isFile() ? decodeText(readFileSync(file)) : null));
}

function foldersIn(packDir: string, path: string): string[] {
  const entries = unlessMissing(() => readdirSync(packPath(packDir, path), { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

function currentTask(packDir: string, worktree: string, pending: Change[]): string | null {
  const pointers = pendingPointers(pending);
  const id = pointers.has(worktree) ? pointers.get(worktree) : readText(packDir, pointerFile(worktree))?.trim();
  return id || null;
}

function listWorktrees(place: Place, pending: Change[]): WorktreeEntry[] {
  const paths = sharingWorktrees(place);
  const pointed = [...foldersIn(place.packDir, "worktrees"), ...pendingPointers(pending).keys()].filter(isName);
  return [...new Set([".", ...paths.keys(), ...pointed])]
    .map((name) => ({ name, path: paths.get(name) ?? null, current: currentTask(place.packDir, name, pending) }))
    .filter(({ path, current }) => path !== null || current !== null);
}

function writeView(packDir: string, path: string, text: string): void {
  const file = writablePath(packDir, path);
  // A view must not make a task appear.
  const task = /^tasks\/[^/]+(?=\/)/.exec(path)?.[0];
  if (task && !existsSync(join(packDir, task))) return;
  if (!existsSync(dirname(file))) makeFolders(packDir, dirname(file));
  replaceFile(packDir, file, text, false);
}

/** The `Store` on plain files. It holds nothing open, and the pack need not exist yet. */
export function fsStore(place: Place, { lockTimeoutMs = LOCK_TIMEOUT_MS }: FsStoreOptions = {}): Store {
  const { packDir, worktree } = place;
  const pending = (): Change[] => {
    const journal = readJournal(packDir);
    return journal ? [journal] : [];
  };
  // Pending changes are looked at before the files: one that is gone by then has reached them.
  const reading = async <T>(look: (changes: Change[]) => T) => explained("read", packDir, () => look(pending()));

  return {
    location: packDir,
    worktree,
    config: () => readConfig(packDir),
    tasks: () =>
      reading((changes) => [...new Set([...foldersIn(packDir, "tasks"), ...pendingTasks(changes)])].filter(isTaskId)),
    current: () => reading((changes) => currentTask(packDir, worktree, changes)),
    worktrees: () => reading((changes) => listWorktrees(place, changes)),
    read: async (ledger, cursor) =>
      explained("read", packDir, () => readLedger(packDir, ledger, cursor, () => pendingEvents(pending(), ledger))),
    find: (ledger, prefix) =>
      reading((changes) => {
        const found = findInLedger(packPath(packDir, ledgerFile(ledger)), prefix);
        const waiting = pendingEvents(changes, ledger).filter(({ id }) => id.startsWith(prefix));
        return found.concat(notAmong(found, waiting));
      }),
    readFile: (path) => reading((changes) => pendingFile(changes, path) ?? readText(packDir, path)),

    writeView: (path, text) =>
      readConfig(packDir)
        .then(() => writeView(packDir, path, text))
        .catch(() => {}),

    async transact(work) {
      await readConfig(packDir);
      return withLock(packDir, lockTimeoutMs, async (confirmLock) => {
        explained("write", packDir, () => {
          sweep(packDir);
          recover(packDir);
        });
        let open = true;
        try {
          return await work({
            async commit(change) {
              if (!open) throw new Error("A transaction commits at most once, before it ends.");
              open = false;
              explained("write", packDir, () => commitChange(packDir, change, confirmLock));
            },
          });
        } finally {
          open = false;
        }
      });
    },
  };
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentpackError, Change, Place, Store, StoredTexts, WorktreeEntry } from "@agentpack/core";
import { fsChats } from "./chats.ts";
import { readJournal } from "./commit/journal.ts";
import { pendingEvents, pendingFile, pendingPointers, pendingTasks } from "./commit/overlay.ts";
import { rescueSpools, transact } from "./commit/transact.ts";
import { attempt, explained } from "./disk/errors.ts";
import { makeFolders } from "./disk/files.ts";
import { currentTask, foldersIn, readText } from "./disk/pack-files.ts";
import { taskRevisions } from "./disk/revisions.ts";
import { replaceFile } from "./disk/temp.ts";
import { isOlderLayout, readConfig } from "./format.ts";
import { keepUnpublished } from "./init/unpublished.ts";
import { CONFIG, isName, isTaskId, ledgerFile, packPath, writablePath } from "./layout.ts";
import { findInLedger } from "./ledger/find.ts";
import { notAmong, readLedger } from "./ledger/read.ts";
import { LOCK_TIMEOUT_MS } from "./lock/lock.ts";
import { ownCurrentTask } from "./place/pointer.ts";
import { sharingWorktrees } from "./place/worktrees.ts";
import { watchSpools } from "./spool/watch.ts";

export interface FsStoreOptions {
  /** How long a writer waits for a lock that does not change hands before it fails with `locked`. 30 s by default. */
  lockTimeoutMs?: number;
}

function listWorktrees(place: Place, pending: Change[]): WorktreeEntry[] {
  const paths = sharingWorktrees(place);
  const pointed = [...foldersIn(place.packDir, "worktrees"), ...pendingPointers(pending).keys()].filter(isName);
  return [...new Set([".", ...paths.keys(), ...pointed])]
    .map((name) => ({
      name,
      path: paths.get(name) ?? null,
      current: paths.has(name) ? ownCurrentTask(place, name, pending) : currentTask(place.packDir, name, pending),
    }))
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
export function fsStore(
  place: Place,
  { lockTimeoutMs = LOCK_TIMEOUT_MS }: FsStoreOptions = {},
): Store & { texts: StoredTexts } {
  const { packDir, worktree } = place;
  const spools = watchSpools(place);
  const pending = (): Change[] => {
    // A change goes from a spool to the journal to the files, so looking in that order misses none.
    const spooled = spools.changes();
    const journal = readJournal(packDir);
    return journal ? [journal, ...spooled] : spooled;
  };
  // Pending changes are looked at before the files: one that is gone by then has reached them.
  const reading = async <T>(look: (changes: Change[]) => T) => explained("read", packDir, () => look(pending()));
  const target = { place, spools, lockTimeoutMs, current: () => currentTask(packDir, worktree, pending()) };
  // Each use case begins with the settings. Its writes need only know that the pack has not been removed since.
  let checked: Promise<object> | undefined;
  const ours = () =>
    checked && existsSync(join(packDir, CONFIG)) ? checked.catch(() => readConfig(packDir)) : readConfig(packDir);

  return {
    location: packDir,
    worktree,
    chats: fsChats(place, lockTimeoutMs),
    texts: {
      async *list() {
        await readConfig(packDir);
        yield* (await import("./texts/texts.ts")).listTexts(target);
      },
      async rewrite(edit) {
        await readConfig(packDir);
        await (await import("./texts/texts.ts")).rewriteTexts(target, edit);
      },
    },
    async config() {
      spools.refresh();
      checked = readConfig(packDir);
      const config = await checked;
      if (isOlderLayout(config)) return config;
      // Packs from before that file existed are mended by whoever can.
      attempt(() => keepUnpublished(packDir));
      await rescueSpools(target);
      return config;
    },
    tasks: () =>
      reading((changes) => [...new Set([...foldersIn(packDir, "tasks"), ...pendingTasks(changes)])].filter(isTaskId)),
    current: () => reading((changes) => ownCurrentTask(place, worktree, changes)),
    worktrees: () => reading((changes) => listWorktrees(place, changes)),
    read: async (ledger, cursor, limit) =>
      explained("read", packDir, () => {
        const page = readLedger(packDir, ledgerFile(ledger), cursor, () => pendingEvents(pending(), ledger), limit);
        return ledger === null && !page.more ? { ...page, damaged: page.damaged.concat(spools.damaged()) } : page;
      }),
    revisions: (ids) =>
      reading((changes) => {
        const changing = new Set(pendingTasks(changes));
        return taskRevisions(packDir, ids).map((revision, i) => (changing.has(ids[i] as string) ? null : revision));
      }),
    find: (ledger, prefix) =>
      reading((changes) => {
        const found = findInLedger(packPath(packDir, ledgerFile(ledger)), prefix);
        const waiting = pendingEvents(changes, ledger).filter(({ id }) => id.startsWith(prefix));
        return found.concat(notAmong(found, waiting));
      }),
    readFile: (path) => reading((changes) => pendingFile(changes, path) ?? readText(packDir, path)),

    writeView: (path, text) =>
      ours()
        // Settings that do not parse are still ours, and a hook leaves word of them for `doctor`.
        .catch((error: AgentpackError) => (error.code.startsWith("invalid-") ? {} : Promise.reject(error)))
        .then(() => writeView(packDir, path, text))
        .catch(() => {}),

    async transact(work) {
      await ours();
      return transact(target, work);
    },
  };
}

import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { StoredText, StoredTexts } from "@agentpack/core";
import { CHAT_INDEX } from "@agentpack/core";
import { settle, type Target } from "../commit/transact.ts";
import { explained } from "../disk/errors.ts";
import { syncFolder } from "../disk/files.ts";
import { replaceFile, sweep } from "../disk/temp.ts";
import { withLock } from "../lock/lock.ts";
import { privateFolder } from "../place/private-folder.ts";
import { spell } from "./spelling.ts";
import { bytesOf, type Located, locateChats, locateTexts, spoolHome } from "./walk.ts";

type Edit = Parameters<StoredTexts["rewrite"]>[0];

export async function* listTexts({ place, spools }: Target): AsyncGenerator<StoredText | { path: string }> {
  spools.refresh();
  for (const located of [...locateTexts(place.packDir, spools.all()), ...locateChats(privateFolder(place))]) {
    const bytes = bytesOf(located);
    if (bytes) yield bytes === "unreadable" ? { path: located.path } : spell(located, bytes).stored;
  }
}

/** Says whether the file was changed. */
function rewriteOne(located: Located, edit: Edit, confirmLock: () => void): boolean {
  const bytes = bytesOf(located);
  if (!bytes || bytes === "unreadable") return false;
  const { stored, encode } = spell(located, bytes);
  const text = edit(stored);
  if (text === stored.text) return false;
  confirmLock();
  // People edit views and ledgers without the lock. The scan that follows reports a file that was left for this.
  const now = bytesOf(located);
  if (!(now instanceof Buffer && now.equals(bytes))) return false;
  if (text === null) {
    rmSync(located.file, { force: true });
    syncFolder(dirname(located.file));
  } else replaceFile(located.home, located.file, encode(text), true);
  return true;
}

/** Each file is replaced whole, by a temporary file that holds only the new text. So no journal is needed. */
export function rewriteTexts(target: Target, edit: Edit): Promise<void> {
  const { place, spools, lockTimeoutMs } = target;
  const { packDir } = place;
  return withLock(packDir, lockTimeoutMs, async (confirmLock) => {
    settle(target, confirmLock);
    for (const home of spools.all().flatMap((spool) => spoolHome(spool) ?? [])) sweep(home);
    const inPack = ({ home }: Located) => home === packDir;
    const isRebuilt = ({ role }: Located) => role === "view" || role === "derived";
    const rounds: ((located: Located) => boolean)[] = [
      (located) => inPack(located) && !isRebuilt(located),
      // Listed after the ledgers are done, since a reader may rebuild these from the old ones until then.
      (located) => inPack(located) && isRebuilt(located),
      // A spool's temporary files that outlast the sweep are a living writer's.
      (located) => !inPack(located) && !isRebuilt(located),
    ];
    for (const isDue of rounds) {
      for (const located of [...locateTexts(packDir, spools.all())].filter(isDue)) {
        explained("write", located.home, () => rewriteOne(located, edit, confirmLock));
        // Lets the lock's heartbeat run.
        await setImmediate();
      }
    }
    spools.refresh();
    const home = privateFolder(place);
    if (!existsSync(home)) return;
    await withLock(home, lockTimeoutMs, async (confirm) => {
      sweep(home);
      for (const located of [...locateChats(home)]) {
        explained("write", home, () => {
          // The index quotes requests clipped, and half of a secret is not recognised.
          if (rewriteOne(located, edit, confirm) && located.role === "ledger")
            rmSync(join(home, CHAT_INDEX), { force: true });
        });
        await setImmediate();
      }
    });
  });
}

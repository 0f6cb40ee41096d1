import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { StoredText, StoredTexts } from "@agentpack/core";
import { CHAT_INDEX } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { settle, type Target } from "../commit/transact.ts";
import { explained, unlessMissing } from "../disk/errors.ts";
import { readAt, syncFolder, withFile } from "../disk/files.ts";
import { replaceFile, sweep } from "../disk/temp.ts";
import { blocks, linesIn, parseLine } from "../ledger/lines.ts";
import { withLock } from "../lock/lock.ts";
import { privateFolder } from "../place/private-folder.ts";
import { spell } from "./spelling.ts";
import { bytesOf, type Located, locateChats, locateTexts, spoolHome } from "./walk.ts";

type Edit = Parameters<StoredTexts["rewrite"]>[0];

const BUNDLE_HEAD = /^\{"agentpackBundle":1,"digest":"sha256:([0-9a-f]{64})",/;

/** A bundle is as large as its task. One that fits its digest is as it was written, and so is JSON. */
function isWholeBundle({ path, file }: Located): boolean {
  const fits = (fd: number) => {
    const [head, digest] = BUNDLE_HEAD.exec(readAt(fd, 0, 128).toString()) ?? [];
    const hash = createHash("sha256").update("{");
    for (const block of head ? blocks(fd, head.length, fstatSync(fd).size) : []) hash.update(block);
    return hash.digest("hex") === digest;
  };
  return path.endsWith(".agentpack.json") && attempt(() => withFile(file, "r", fits)) === true;
}

/** Lines that hold no event stay together, since a key may span them. */
function* partsOf(located: Located): Generator<StoredText> {
  const fd = unlessMissing(() => openSync(located.file, "r"));
  if (fd === null) return;
  try {
    let [waiting, linesBefore] = [[] as Buffer[], 0];
    const part = () => ({ ...spell(located, Buffer.concat(waiting)).stored, linesBefore });
    for (const block of blocks(fd, 0, fstatSync(fd).size)) {
      waiting.push(block);
      const last = parseLine([...linesIn(block)].at(-1) ?? block, 1);
      if (located.role === "ledger" && (last === null || typeof last === "string")) continue;
      yield part();
      for (const bytes of waiting) linesBefore += [...linesIn(bytes)].length;
      waiting = [];
    }
    if (waiting.length > 0) yield part();
  } finally {
    closeSync(fd);
  }
}

export async function* listTexts(
  { place, spools }: Target,
  inParts = false,
): AsyncGenerator<StoredText | { path: string }> {
  spools.refresh();
  for (const located of [...locateTexts(place.packDir, spools.all()), ...locateChats(privateFolder(place))]) {
    if (inParts && (located.role === "ledger" || isWholeBundle(located))) {
      try {
        yield* partsOf(located);
      } catch {
        yield { path: located.path };
      }
      continue;
    }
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

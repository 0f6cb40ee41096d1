import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentpackError } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { explained } from "../disk/errors.ts";
import { FOLDER_MODE, withFile } from "../disk/files.ts";
import { packPath } from "../layout.ts";
import { evict, holderOf, labelOf, liveTokens, newToken } from "./holder.ts";
import { keepAlive, withLock } from "./lock.ts";

/** A lock between processes, for work that outlasts a transaction. A dead holder's is taken over, a living one's never. */
export interface PackLock {
  /** Runs `work` as the only holder, or throws what `busy` makes of the other's name. `confirm` throws if it was lost. */
  hold<T>(
    options: { waitMs: number; busy(holder: string): AgentpackError },
    work: (confirm: () => void) => Promise<T>,
  ): Promise<T>;
  /** Who holds it now. Needs no write access. */
  holder(): string | undefined;
  /** Says that this process uses what the lock guards. A share excludes nobody: a holder looks for shares itself. */
  share(label?: string): { confirm(): void; release(): void };
  shares(): { holder: string; label: string }[];
}

/** The lock at `<name>.lock` in a pack. Its shares lie in the folder `<name>`. */
export function packLock(packDir: string, name: string): PackLock {
  const lock = `${name}.lock`;
  const makeFolder = (path: string) =>
    explained("write", packDir, () => mkdirSync(path, { recursive: true, mode: FOLDER_MODE }));
  // Removing a silent process's token tells it, should it wake.
  const live = (folder: string) => liveTokens(packDir, folder, (path) => attempt(() => evict(path)));
  return {
    async hold({ waitMs, busy }, work) {
      makeFolder(dirname(packPath(packDir, lock)));
      return withLock(packDir, waitMs, work, { lock, busy });
    },
    holder: () => attempt(() => live(lock).map(holderOf)[0]) ?? undefined,
    share(label) {
      const folder = packPath(packDir, name);
      makeFolder(folder);
      const path = join(folder, newToken(packDir, label));
      explained("write", packDir, () => withFile(path, "wx", () => {}));
      return keepAlive(packDir, path);
    },
    shares: () => live(name).map((token) => ({ holder: holderOf(token), label: labelOf(token) })),
  };
}

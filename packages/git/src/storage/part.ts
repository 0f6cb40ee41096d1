import type { SnapshotStorage } from "@agentpack/core";
import { AgentpackError, type Place } from "@agentpack/core";

function unreadable(error: unknown): never {
  if (error instanceof AgentpackError) throw error;
  const message = `The pack cannot be measured: ${error instanceof Error ? error.message : error}`;
  throw new AgentpackError("io", message, "Make it readable and try again.", { cause: error });
}

/** `withLease`, loaded when it is first used. */
export const leased = async <T>(place: Place, work: () => Promise<T>): Promise<T> =>
  (await import("./lease.ts")).withLease(place, work);

export const storage = (place: Place): SnapshotStorage => ({
  held: () => import("./refs.ts").then(({ readRefs }) => [...readRefs(place).snapshots]).catch(unreadable),
  storeBytes: async () => (await import("./usage.ts")).storeBytes(place).catch(unreadable),
  recordBytes: () => import("./usage.ts").then(({ recordBytes }) => recordBytes(place)).catch(unreadable),
  recorded: async (snapshot) => (await import("./pins.ts")).unpin(place, snapshot),
  inventory: async (onProgress) => (await import("./inventory.ts")).takeInventory(place, onProgress).catch(unreadable),
  search: async (snapshots, search) => (await import("./search.ts")).searchSnapshots(place, snapshots, search),
  withoutSecrets: async (id, paths) => (await import("../snapshots/strip.ts")).withoutSecrets(place, id, paths),
  collect: async (options, decide) => (await import("./inventory.ts")).collect(place, options, decide),
  async scanWorktree(worktree, root) {
    const [{ scan }, { gitFoldersAt }] = await Promise.all([import("../observe.ts"), import("../repository/head.ts")]);
    return scan(worktree === place.worktree ? place : { ...place, worktree, root, cwd: root, git: gitFoldersAt(root) });
  },
});

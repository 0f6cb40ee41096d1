import { AgentpackError, type Pack, type PackOptions } from "@agentpack/core";
import { log } from "@temporalio/activity";
import { isRefusal } from "./failure.ts";
import { workerWorktree } from "./worktree.ts";

/** What happens around an activity's work. */
export interface Sync {
  /** `work` gives the new task's id. */
  start(work: () => Promise<string>): Promise<string>;
  read<Result>(task: string, work: () => Promise<Result>): Promise<Result>;
  write<Result>(task: string, work: () => Promise<Result>): Promise<Result>;
}

/** For workers that share one disk. */
export const noSync: Sync = { start: (work) => work(), read: (_, work) => work(), write: (_, work) => work() };

export function remoteSync(pack: Pack, options: PackOptions, remote: string): Sync {
  const { store } = options;
  const worktree = workerWorktree(options);
  const push = (task: string, withChanges: boolean) => pack.with({ task }).pushBundle({ remote, withChanges });

  /** Turns the worktree over to this task, writing only local facts about the one that had it. */
  async function makeRoomFor(task: string | null): Promise<void> {
    const current = await store.current();
    if (current && current !== task) {
      const { status } = (await pack.passport({ id: current })).passport;
      if (status === "active") await pack.parkTask();
      // Parking a verifying task would end its verification on every clone.
      else await store.transact((transaction) => transaction.commit({ pointers: { [store.worktree]: null } }));
    }
    await worktree.open(task);
  }

  async function pull(task: string): Promise<void> {
    const { imports } = await worktree.pulling(task, () =>
      pack.pullBundle({ remote, id: task, withChanges: true, write: true }),
    );
    const paths = imports.flatMap(({ conflicts }) => conflicts.map(({ path }) => path));
    if (imports.every(({ outcome }) => outcome !== "conflict")) return;
    // Another worker has redone the activity that this one could not push.
    if (await worktree.dropUnpushed(task)) return pull(task);
    const message = `The changes of ${task} do not fit this worker's clone: ${paths.join(", ")}.`;
    throw new AgentpackError("changes-conflict", message, "Put every worker's clone on the same commit.");
  }

  async function takeUp(task: string): Promise<void> {
    const { status, verification } = (await pack.passport({ id: task })).passport;
    if (status !== "parked") return;
    await pack.switchTask({ id: task });
    if (verification.status === "unknown") return;
    // Switching ends a verification, which a change of worker must not. Such moves are shared, so they go out at once.
    if (verification.status === "pending") {
      const { evidence, summary } = verification;
      await pack.verifyTask({ evidence, summary: summary || undefined });
    }
    await push(task, false);
  }

  async function enter(task: string): Promise<void> {
    await makeRoomFor(task);
    await pull(task);
    await takeUp(task);
  }

  /** What a failed attempt recorded, such as a dead end, is of use to the next. Its own error is the one to report. */
  const pushRecords = (task: string) =>
    push(task, false).catch((error) => log.warn("The records of a failed attempt were not pushed.", { error }));

  return {
    async start(work) {
      await makeRoomFor(null);
      const task = await work();
      await push(task, false);
      return task;
    },
    async read(task, work) {
      await enter(task);
      return work();
    },
    async write(task, work) {
      await enter(task);
      const result = await work().catch(async (error) => {
        await pushRecords(task);
        throw error;
      });
      await worktree.finished(task);
      try {
        await push(task, true);
      } catch (error) {
        // Files that can never be pushed would fail every later activity too.
        if (isRefusal(error)) {
          await worktree.dropUnpushed(task);
          await pushRecords(task);
        }
        throw error;
      }
      await worktree.pushed(task);
      return result;
    },
  };
}

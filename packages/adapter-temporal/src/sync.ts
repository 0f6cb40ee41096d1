import { AgentpackError, type Pack, type PackOptions } from "@agentpack/core";
import { log } from "@temporalio/activity";
import { isRefusal } from "./failure.ts";
import { isVerdict, type Verdicts } from "./verdicts.ts";
import { workerWorktree } from "./worktree.ts";

/** What happens around an activity's work. */
interface Sync {
  /** `work` gives the new task's id. */
  start(work: () => Promise<string>): Promise<string>;
  read<Result>(task: string, work: () => Promise<Result>): Promise<Result>;
  /** Releases the verdicts once the files are safe, and otherwise never. */
  write<Result>(task: string, work: () => Promise<Result>, verdicts: Verdicts): Promise<Result>;
}

/** For workers that share one disk. */
export const noSync: Sync = {
  start: (work) => work(),
  read: (_, work) => work(),
  async write(_, work, verdicts) {
    const result = await work();
    await verdicts.release();
    return result;
  },
};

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
    const elsewhere = (status === "active" || status === "verifying") && (await store.current()) !== task;
    if (status !== "parked" && !elsewhere) return;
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
    // In a store that workers share, the last one still points to the task. A pull notes its files once none does.
    const holders = (await store.worktrees()).filter(({ path, current }) => current === task && path === null);
    const pointers = Object.fromEntries(holders.map(({ name }) => [name, null]));
    if (holders.length > 0) await store.transact((transaction) => transaction.commit({ pointers }));
    await pull(task);
    await takeUp(task);
  }

  /** What a failed attempt recorded, such as a dead end, is of use to the next. Its own error is the one to report. */
  const pushRecords = (task: string) =>
    push(task, false).catch((error) => log.warn("The records of a failed attempt were not pushed.", { error }));

  async function pushFiles(task: string, verdicts: Verdicts): Promise<void> {
    let leftOut: string | undefined;
    const listening = pack.with({
      task,
      onWarning(warning) {
        if (warning.code === "nested-repository") leftOut = warning.message;
        options.onWarning?.(warning);
      },
    });
    await worktree.finished(task);
    try {
      await listening.pushBundle({ remote, withChanges: true });
    } catch (error) {
      // Files that can never be pushed would fail every later activity too.
      if (isRefusal(error)) {
        await worktree.dropUnpushed(task);
        await pushRecords(task);
      }
      throw error;
    }
    await worktree.pushed(task);
    if (!leftOut || !verdicts.approve()) return;
    const hint = "Remove the nested repository, or have git ignore it.";
    throw new AgentpackError("unverified", `The task was not closed or passed. ${leftOut}`, hint);
  }

  const countVerdicts = async (task: string) => (await store.read(task)).events.filter(isVerdict).length;

  /** Later edits would pass for the work that was verified. */
  async function refuseEdits(task: string): Promise<void> {
    if (!(await worktree.edited(task))) return;
    const message = `Task ${task} is completed, so this activity's edits were not pushed.`;
    throw new AgentpackError("task-closed", message, "Start a new task for them.");
  }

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
    async write(task, work, verdicts) {
      await enter(task);
      const { status } = (await pack.passport({ id: task })).passport;
      const earlier = await countVerdicts(task);
      const result = await work().catch(async (error) => {
        if ((await countVerdicts(task)) === earlier) await pushRecords(task);
        // One that another process wrote, such as the agent's own command, cannot be held back. So the files go too.
        else
          await pushFiles(task, verdicts).catch((cause) => log.warn("A verdict's files were not pushed.", { cause }));
        throw error;
      });
      if (status === "completed") await refuseEdits(task);
      // Files go first and alone, since a push whose changes conflict still delivers its records.
      await pushFiles(task, verdicts);
      if (await verdicts.release()) await push(task, false);
      return result;
    },
  };
}

import { createPack, type PackOptions, type Store } from "@agentpack/core";
import { ApplicationFailure, log } from "@temporalio/activity";
import { type Mark, readMarks, saveMarks } from "./marks.ts";

/** A worker's worktree, which holds the files of one task at a time. */
export interface Worktree {
  /** Brings back a task's marked files, or the clean ones. What they replace goes to a safety checkpoint. */
  open(task: string | null): Promise<void>;
  /** Runs a pull, and marks what it leaves. */
  pulling<Result>(task: string, pull: () => Promise<Result>): Promise<Result>;
  /** Marks a finished activity's files, so that they outlast a failed push. */
  finished(task: string): Promise<void>;
  pushed(task: string): Promise<void>;
  /** Goes back to before the work that was never pushed. False if there is none. */
  dropUnpushed(task: string): Promise<boolean>;
}

/** With no current task, checkpoints go to the repository's ledger: they never travel, and no write scope narrows them. */
const withoutCurrentTask = (store: Store): Store =>
  new Proxy(store, {
    get(target, name: keyof Store) {
      const member = name === "current" ? async () => null : target[name];
      return typeof member === "function" ? member.bind(target) : member;
    },
  });

export function workerWorktree(options: PackOptions): Worktree {
  const { store, workspace } = options;
  const local = createPack({ ...options, store: withoutCurrentTask(store) });
  const holds = async (mark: Mark) => mark.fingerprint === (await workspace.files.scan()).fingerprint;
  // Retryable, because another worker's clone may be in order.
  const notReady = (problem: string) =>
    ApplicationFailure.retryable(`The worker's clone ${workspace.root} ${problem}`, "clone-not-ready");

  async function mark(summary: string, ...known: (Mark | undefined)[]): Promise<Mark> {
    const { head } = await workspace.repository.head();
    for (const earlier of known) if (earlier?.head === head && (await holds(earlier))) return earlier;
    const { checkpoint } = await local.checkpoint({ summary: `Temporal worker: ${summary}` });
    return { checkpoint: checkpoint.id, fingerprint: checkpoint.fingerprint, head };
  }

  async function goTo(target: Mark): Promise<void> {
    // The snapshot would undo the new commits in the worktree, and that would be pushed as the task's changes.
    if (target.head !== (await workspace.repository.head()).head) {
      throw notReady(`has left commit ${target.head}. Check that commit out again, or give the worker a new clone.`);
    }
    if (await holds(target)) return;
    const { undo } = await local.restore({ checkpoint: target.checkpoint, write: true });
    if (undo) log.info("Set aside files that are another task's or an unfinished attempt's.", { undo });
  }

  async function endPull(): Promise<void> {
    const { pulling, ...marks } = await readMarks(store);
    if (!pulling) return;
    marks.tasks[pulling] = await mark(`pulled ${pulling}`, marks.tasks[pulling], marks.base);
    await saveMarks(store, marks);
  }

  async function open(task: string | null): Promise<void> {
    await endPull();
    const marks = await readMarks(store);
    const own = task && marks.tasks[task];
    if (own) return goTo(own);
    if (!(await workspace.repository.state()).changes?.length) {
      return saveMarks(store, { ...marks, base: await mark("clean worktree", marks.base) });
    }
    if (marks.base) return goTo(marks.base);
    throw notReady("has uncommitted changes, which would be pushed as a task's. Commit or stash them.");
  }

  return {
    open,
    async pulling(task, pull) {
      await saveMarks(store, { ...(await readMarks(store)), pulling: task });
      try {
        return await pull();
      } finally {
        await endPull();
      }
    },
    async finished(task) {
      const marks = await readMarks(store);
      const before = marks.tasks[task];
      const after = await mark(`finished an activity of ${task}`, before);
      if (after === before) return;
      if (before) marks.unpushed[task] ??= before;
      marks.tasks[task] = after;
      await saveMarks(store, marks);
    },
    async pushed(task) {
      const marks = await readMarks(store);
      if (!marks.unpushed[task]) return;
      delete marks.unpushed[task];
      await saveMarks(store, marks);
    },
    async dropUnpushed(task) {
      const marks = await readMarks(store);
      const before = marks.unpushed[task];
      if (!before) return false;
      marks.tasks[task] = before;
      delete marks.unpushed[task];
      await saveMarks(store, marks);
      await goTo(before);
      return true;
    },
  };
}

import { basename, dirname } from "node:path";
import { AgentpackError, type Pack, type Store, type Workspace } from "@agentpack/core";
import { REPOSITORY } from "./types.ts";

export interface Opened {
  pack: Pack;
  store: Store;
  workspace: Workspace;
}

/** Opens the pack as seen from a worktree's folder, or without one from where the viewer was started. */
export type OpenPack = (dir?: string) => Promise<Opened>;

export interface Packs {
  at(dir?: string): Promise<Opened>;
  /** The pack on a task, seen from the task's own worktree while that exists: only those files can judge it. */
  of(task: string): Promise<Opened>;
  project(): Promise<string>;
}

/** Keeps each pack open, so that it reads only what is new in a ledger. */
export function packsOf(open: OpenPack): Packs {
  const opened = new Map<string | undefined, Opened>();
  async function at(dir?: string): Promise<Opened> {
    const here = opened.get(undefined);
    const found = (dir === here?.workspace.root ? here : opened.get(dir)) ?? (await open(dir));
    opened.set(dir, found);
    return found;
  }
  return {
    at,
    async of(task) {
      const here = await at();
      if (task === REPOSITORY) return here;
      const { id, worktree } = (await here.pack.passport({ id: task })).passport;
      const exists = (await here.store.worktrees()).some(({ path }) => path === worktree);
      const there = exists ? await at(worktree) : here;
      return { ...there, pack: there.pack.with({ task: id }) };
    },
    async project() {
      const { store } = await at();
      const { projectName } = Object(await store.config());
      return typeof projectName === "string" ? projectName : basename(dirname(store.location));
    },
  };
}

/** Null in place of one expected failure. */
export const unless = <Value>(code: string, work: Promise<Value>): Promise<Value | null> =>
  work.catch((error: unknown) => {
    if (error instanceof AgentpackError && error.code === code) return null;
    throw error;
  });

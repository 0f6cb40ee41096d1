import type { Pack } from "@agentpack/core";
import { passportSchema } from "@agentpack/core";
import type { Packs } from "./packs.ts";
import type { ChatsView } from "./types.ts";

/** The titles of these tasks, also of those that have left the lists. */
export async function titlesOf(pack: Pack, named: { task: string | null }[]): Promise<Record<string, string>> {
  const ids = new Set(named.flatMap(({ task }) => task ?? []));
  const { tasks } =
    ids.size > 0 ? await pack.listTasks({ status: [...passportSchema.entries.status.options] }) : { tasks: [] };
  return Object.fromEntries(tasks.flatMap(({ id, title }) => (ids.has(id) ? [[id, title]] : [])));
}

/** The latest turns of a task, or without one those of the whole project. */
export async function chatsOf(packs: Packs, task: string, limit: number, chat?: string): Promise<ChatsView> {
  const { pack } = await packs.of(task);
  const log = await pack.log({ limit, chat });
  return { ...log, project: await packs.project(), titles: await titlesOf(pack, log.turns) };
}

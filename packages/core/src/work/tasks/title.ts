import type { Context } from "../../ledger/context.ts";
import { passportOf } from "../../ledger/views/task.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Passport } from "../../model/passport.ts";
import { readChats } from "../chats/ledger/read.ts";
import { whereabouts } from "./whereabouts.ts";

/** Gives each automatic task the request that led to it as its title. That is chat text, so no task stores it. */
export async function withTitles(ctx: Context, tasks: Task[]): Promise<Task[]> {
  if (!tasks.some(({ passport }) => passport.automatic)) return tasks;
  const chats = await readChats(ctx);
  const titles = new Map(chats.flatMap((chat) => Object.entries(chat.tasks).filter(([, title]) => title)).reverse());
  return tasks.map((task) => {
    const { id, automatic, title: stored, objective } = task.passport;
    const title = automatic && titles.get(id);
    if (!title) return task;
    return { ...task, passport: { ...task.passport, title, objective: objective === stored ? title : objective } };
  });
}

/** A task's passport as people read it: with its title, and on the branch that its work has gone to. */
export async function asShown(ctx: Context, task: Task): Promise<Passport> {
  const [titled = task] = await withTitles(ctx, [task]);
  const passport = await passportOf(ctx, titled);
  if (!task.held || passport.closedAt || task.holder !== ctx.store.worktree) return passport;
  const git = await ctx.workspace.repository.head();
  return (await whereabouts(ctx, task, git)) === "continued" ? { ...passport, branch: git.branch } : passport;
}

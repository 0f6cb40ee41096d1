import { same } from "../../base/text/json.ts";
import type { Draft } from "../../model/events/all.ts";
import { difference } from "../../model/folds/difference.ts";
import { applyToTask, emptyTask, type Task } from "../../model/folds/task.ts";
import { type Passport, passportSchema, ROLES } from "../../model/passport.ts";
import type { Context } from "../context.ts";
import { ledgerPath } from "../history.ts";
import type { Projection } from "../view.ts";

/** A task's passport, with the path at which its worktree lies today. */
export async function passportOf(ctx: Context, { passport, holder }: Task): Promise<Passport> {
  if (holder === null || holder === ctx.store.worktree) return { ...passport, worktree: ctx.workspace.root };
  const entry = (await ctx.store.worktrees()).find(({ name }) => name === holder);
  // A store that lies apart from the pack's folder also serves other machines.
  return { ...passport, worktree: entry?.path ?? `(${ctx.store.folder ? "other" : "removed"} worktree ${holder})` };
}

// These record what happened, or take a check that only a command can make.
const NOT_BY_HAND = ["id", "status", "verification", "branch", "baseHead", "blockedReason"] as const;

export function taskProjection(id: string): Projection<Task> {
  return {
    ledger: id,
    file: ledgerPath(id, "passport.json"),
    empty: () => emptyTask(id),
    apply: applyToTask,
    async show(ctx, task) {
      const { passport, ...hidden } = task;
      return passport.createdAt ? { body: await passportOf(ctx, task), hidden } : null;
    },
    restore: (body, hidden) => ({ ...(hidden as Task), passport: { ...(body as Passport), worktree: "" } }),
    schema: passportSchema,
    edits({ passport }, value) {
      const edited = value as Passport;
      const change = difference(passport, edited);
      const drafts: Draft[] = change ? [{ type: "task-changed", ...change, byHand: true }] : [];
      for (const lane of ROLES) {
        if (same(passport.roles[lane], edited.roles[lane])) continue;
        drafts.push({ type: "task-role", lane, status: "pending", summary: "", ...edited.roles[lane] });
      }
      return {
        drafts,
        refused: NOT_BY_HAND.filter((field) => !same(passport[field], edited[field])),
      };
    },
  };
}

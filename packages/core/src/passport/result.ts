import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";
import { passportFindings } from "../findings/passport.ts";
import type { Input } from "../inputs.ts";
import type { Task } from "./fold.ts";
import type { Passport } from "./schema.ts";
import { loadTask, requireTask } from "./select.ts";
import { passportOf } from "./task-view.ts";

export interface PassportResult {
  passport: Passport;
  findings: Finding[];
}

async function resultOf(ctx: Context, task: Task): Promise<PassportResult> {
  const passport = await passportOf(ctx, task);
  return { passport, findings: passportFindings(passport, await ctx.workspace.repository.head()) };
}

/** A task as it stands after a change. */
export const passportResult = async (ctx: Context, id: string): Promise<PassportResult> =>
  resultOf(ctx, await loadTask(ctx, id));

export const showPassport = async (ctx: Context, { id }: Input<"passport">): Promise<PassportResult> =>
  resultOf(ctx, await requireTask(ctx, id));

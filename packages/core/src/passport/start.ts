import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { Draft } from "../ledger/events.ts";
import { derivedId, randomId } from "../ledger/ids.ts";
import { loadView } from "../ledger/view.ts";
import { firstAttempt, write } from "../ledger/write.ts";
import { oneLine } from "../text/safe.ts";
import { type Baseline, baselineOf, changesSoFar, refuseSecondTask } from "./binding.ts";
import { relatedRecords } from "./related.ts";
import { stateProjection } from "./repository-state.ts";
import { type PassportResult, passportResult } from "./result.ts";
import { currentTask, isOpen, loadTask } from "./select.ts";
import { addAll, putAside } from "./steps.ts";
import { slugOfId, taskId } from "./task-id.ts";
import { resolveScope } from "./update.ts";

const RANDOM_LENGTH = 8;

/** A keyed start gives the same task again, also on a later day. */
async function newTaskId(ctx: Context, title: string, key: string | undefined): Promise<string> {
  const random = (key === undefined ? randomId(ctx) : await derivedId("task", key)).slice(0, RANDOM_LENGTH);
  const earlier = key === undefined ? undefined : (await ctx.store.tasks()).find((id) => id.endsWith(`_${random}`));
  return earlier ?? taskId(ctx.now(), ctx.redact(title), random);
}

/** The passport's first fields, from the input and, where asked, from the repository's own state. */
async function briefOf(ctx: Context, input: Input<"startTask">) {
  const state = input.fromState ? (await loadView(ctx, stateProjection)).state : null;
  const title = input.title ?? (state?.goal && oneLine(state.goal, 80));
  if (!title) {
    const message = state ? "The repository has no goal to take a title from." : "The task needs a title.";
    throw new AgentpackError("invalid-input", message, 'Give one: `agentpack task start "Fix the double charge"`.');
  }
  const { constraints, risk, tags } = input;
  const objective = input.objective ?? (state?.goal || title);
  const nextActions = input.nextActions ?? state?.nextActions;
  const writeScope = await resolveScope(ctx, input.writeScope);
  return { fields: { title, objective, constraints, writeScope, nextActions, risk, tags }, note: state?.currentStatus };
}

/** Where a task begins. */
interface Site extends Baseline {
  worktree: string;
  undo?(): Promise<void>;
}

async function newWorktree(ctx: Context, id: string): Promise<Site> {
  const { name, branch, head, fingerprint, undo } = await ctx.workspace.repository.addWorktree(slugOfId(id));
  if ((await ctx.store.worktrees()).some((entry) => entry.name === name && entry.path)) {
    return { worktree: name, branch, head, fingerprint, undo };
  }
  await undo();
  const message = `A new worktree would not share the pack at ${ctx.store.location}.`;
  throw new AgentpackError(
    "unsupported",
    message,
    "Run `git worktree add`, and then `agentpack init` in the new worktree.",
  );
}

export async function startTask(ctx: Context, input: Input<"startTask">): Promise<PassportResult> {
  const { fields, note } = await briefOf(ctx, input);
  const id = await newTaskId(ctx, fields.title, input.key);
  const operation = { name: "task-start", ledger: id, key: input.key };
  const result = async () => {
    const started = await passportResult(ctx, id, input.worktree);
    return { ...started, related: await relatedRecords(ctx, started.passport) };
  };
  if (await firstAttempt(ctx, operation)) return result();

  const before = input.worktree ? null : await currentTask(ctx);
  refuseSecondTask(before);
  const changed = before ? await changesSoFar(ctx, before.passport.id) : undefined;
  const { undo, ...site }: Site = input.worktree
    ? await newWorktree(ctx, id)
    : { worktree: ctx.store.worktree, ...(await baselineOf(ctx)) };

  let started = false;
  try {
    await write(ctx, operation, async (writer) => {
      // A new worktree may have the name, and so the pointer, of one that was removed.
      const pointer = (await ctx.store.worktrees()).find(({ name }) => name === site.worktree)?.current;
      const previous = input.worktree ? pointer && (await loadTask(ctx, pointer)) : await currentTask(ctx);
      if (previous && isOpen(previous)) {
        if (!input.worktree) refuseSecondTask(previous);
        await putAside(writer, previous, changed);
      }
      const drafts: Draft[] = [
        { type: "task-created", ...fields, branch: site.branch, baseHead: site.head },
        { type: "task-held", ...site },
      ];
      if (note) drafts.push({ type: "note", text: note });
      writer.point(site.worktree, id);
      started = true;
      return addAll(writer, id, drafts);
    });
  } catch (error) {
    started = false;
    throw error;
  } finally {
    if (!started) await undo?.();
  }
  return result();
}

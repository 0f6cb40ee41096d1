import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { parseJson, same } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { loadView } from "../../ledger/view.ts";
import { stateChanges, stateProjection } from "../../ledger/views/repository.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { type Writer, write } from "../../ledger/write.ts";
import type { Draft } from "../../model/events/all.ts";
import { maybeText, maybeTexts } from "../../model/events/fields.ts";
import { difference } from "../../model/folds/difference.ts";
import { RISKS } from "../../model/passport.ts";
import { captureState } from "../checkpoints/capture.ts";
import { type Checkpoint, checkpointFolder, type TaskState } from "../checkpoints/records.ts";
import { loadTask, refuseClosed } from "../tasks/select.ts";
import type { RestoreResult } from "./result.ts";

type Changes = RestoreResult["task"];

// The status is left out: it moves only through the commands that check each transition.
const briefSchema = v.object({
  title: maybeText,
  objective: maybeText,
  risk: v.optional(v.picklist(RISKS)),
  constraints: maybeTexts,
  writeScope: maybeTexts,
  nextActions: maybeTexts,
  tags: maybeTexts,
});
const repositorySchema = v.object({
  goal: v.nullish(v.string()),
  currentStatus: v.pipe(
    v.nullish(v.string()),
    v.transform((status) => status ?? undefined),
  ),
  nextActions: maybeTexts,
});

const SETS = ["constraints", "writeScope", "tags"];
const comparable = (field: string, value: TaskState[string] | undefined) =>
  SETS.includes(field) && Array.isArray(value) ? value.toSorted() : value;

const fieldsFile = (safety: Checkpoint) => `${checkpointFolder(safety.task, safety)}/restored.json`;

/** The fields that the restore behind a safety checkpoint changed. */
async function restoredFields(ctx: Context, safety: Checkpoint): Promise<string[]> {
  const stored = await ctx.store.readFile(fieldsFile(safety));
  const value = stored === null ? null : await parseJson(stored, fieldsFile(safety));
  return v.is(v.object({ fields: v.array(v.string()) }), value) ? value.fields : [];
}

/** What has to change for the checkpoint's own task, or the repository, to be as it was. */
export async function planState(ctx: Context, checkpoint: Checkpoint, undo: boolean): Promise<Changes> {
  const earlier = v.safeParse(checkpoint.task ? briefSchema : repositorySchema, checkpoint.state);
  if (!earlier.success) {
    const hint = "Restore its files alone with --mode files, or pick another from `agentpack checkpoint list`.";
    throw new AgentpackError("no-checkpoint", `The task state of checkpoint ${checkpoint.id} is unknown.`, hint);
  }
  const now = await captureState(checkpoint.task, async (projection) => (await loadView(ctx, projection)).state);
  const only = undo ? await restoredFields(ctx, checkpoint) : null;
  const changes = Object.entries(earlier.output as Partial<TaskState>).flatMap(([field, to]) =>
    to === undefined || same(comparable(field, now[field]), comparable(field, to)) || only?.includes(field) === false
      ? []
      : [{ field, from: now[field] ?? null, to }],
  );
  if (checkpoint.task && changes.length > 0) refuseClosed(await loadTask(ctx, checkpoint.task));
  return changes;
}

async function draftsFor(writer: Writer, ledger: string | null, changes: Changes): Promise<Draft[]> {
  const wanted = Object.fromEntries(changes.map(({ field, to }) => [field, to]));
  if (!ledger) {
    const state = await writer.load(stateProjection);
    return stateChanges(state, { ...state, ...wanted });
  }
  const task = await writer.load(taskProjection(ledger));
  refuseClosed(task);
  const change = difference(task.passport, { ...task.passport, ...wanted });
  return change ? [{ type: "task-changed", ...change }] : [];
}

/** History is never rewritten: the earlier state comes back as a new event, in the safety checkpoint's ledger. */
export async function applyState(ctx: Context, safety: Checkpoint, changes: Changes): Promise<void> {
  await write(ctx, { name: "restore", ledger: safety.task, key: undefined }, async (writer) => {
    const [draft] = await draftsFor(writer, safety.task, changes);
    writer.file(fieldsFile(safety), { fields: changes.map(({ field }) => field) });
    return draft ? writer.add(safety.task, draft, writer.id) : null;
  });
}

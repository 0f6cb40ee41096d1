import type { Context } from "../../ledger/context.ts";
import { readHistory, withdrawals } from "../../ledger/history.ts";
import { derivedId } from "../../ledger/ids.ts";
import { loadView } from "../../ledger/view.ts";
import { sourcesProjection } from "../../ledger/views/sources.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { write } from "../../ledger/write.ts";
import { isEvent, known, type LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import { slugOfId } from "../../model/task-id.ts";
import { readCheckpoint } from "../../work/checkpoints/records.ts";
import { objectiveHash } from "../../work/plans/staleness.ts";
import { forgottenIn, honourForgetting } from "../../work/records/forgotten.ts";
import { lastClosedHere, loadTasks } from "../../work/tasks/all-tasks.ts";
import { noTask, selectTask } from "../../work/tasks/select.ts";
import { harmlessId } from "../secrets/task-id.ts";
import { collectChanges } from "./changes-out.ts";
import { collectChats } from "./chats.ts";
import { recordsOf } from "./during.ts";
import { encodeBundle } from "./file.ts";
import { manifestsFor, wantedFingerprints } from "./manifests.ts";
import { toBase64 } from "./objects.ts";
import { type Outgoing, outgoing } from "./outgoing.ts";
import { attachmentName, attachmentOf, isLocal, withoutLocalFields } from "./portable.ts";
import { type Bundle, EVENT_ID } from "./schema.ts";
import { collectSources } from "./sources.ts";
import { type BundleSummary, summarise } from "./summary.ts";

/** An edit by hand is in effect already, so it has to travel too. */
async function takeInEdits(ctx: Context, id: string): Promise<void> {
  const views = [await loadView(ctx, taskProjection(id)), await loadView(ctx, sourcesProjection)];
  if (!views.some(({ edit }) => edit?.drafts.length)) return;
  await write(ctx, { name: "bundle-export", ledger: id, key: undefined }, async (writer) => {
    await writer.load(taskProjection(id));
    await writer.load(sourcesProjection);
    return null;
  });
}

/** Values that have to change on the way out, because what they were derived from does. */
async function renamings(events: LedgerEvent[], clean: Outgoing): Promise<Map<string, string>> {
  const renamed = new Map<string, string>();
  for (const event of events.map(known)) {
    if (!EVENT_ID.test(event.id)) renamed.set(event.id, await derivedId("event", event.id));
    const objective =
      event.type === "task-created" ? event.objective : event.type === "task-changed" && event.set?.objective;
    if (objective) renamed.set(await objectiveHash(objective), await objectiveHash(clean.text(objective)));
  }
  return renamed;
}

async function collectLedger(ctx: Context, task: string, stored: LedgerEvent[], clean: Outgoing) {
  const { roots, trees } = (await ctx.workspace.transfer?.readManifests(wantedFingerprints(stored))) ?? {};
  const renamed = new Map([...(await renamings(stored, clean)), ...(roots ?? [])]);
  const rename = (value: string) => renamed.get(value) ?? value;
  const [withdrawn, forgotten] = [withdrawals(stored), forgottenIn(stored)];
  const part: Pick<Bundle, "events" | "attachments" | "checkpoints"> = { events: [], attachments: {}, checkpoints: {} };

  for (const original of stored) {
    const event = clean.fields(withoutLocalFields(original));
    for (const field of ["id", "target", "supersedes", "fingerprint", "fingerprintBefore"]) {
      if (typeof event[field] === "string") event[field] = rename(event[field]);
    }
    if (isEvent(event, "plan-set")) event.objective.hash = rename(event.objective.hash);
    if (isEvent(original, "checkpoint") && !forgotten.has(original.id)) {
      const { state } = await readCheckpoint(ctx, task, original);
      if (state) part.checkpoints[event.id] = clean.fields(state);
    }
    const attachment = attachmentOf(original);
    if (attachment) {
      const wanted = !withdrawn.has(original.id);
      const content = wanted ? await ctx.store.readFile(attachment.name) : null;
      event[attachment.field] = undefined;
      if (content !== null) {
        const text = clean.text(content);
        const name = await attachmentName(attachment.field, text);
        event[attachment.field] = name;
        part.attachments[name] = text;
      } else if (wanted) {
        const message = `${attachment.name} is missing from the pack, so record ${event.id} travels without it.`;
        ctx.warn({ code: "missing-output", message, hint: "Bring the file back and export again, if it matters." });
      }
    }
    part.events.push(event);
  }
  const encoded = Object.fromEntries([...(trees ?? [])].map(([id, tree]) => [id, toBase64(tree)]));
  return { ...part, manifests: manifestsFor(part.events, encoded) };
}

/** The task that the caller means, as a bundle. */
export async function collectBundle(ctx: Context, { withChanges, withChats }: Input<"exportBundle">): Promise<Bundle> {
  // Closing leaves no task current, and is just what other machines should hear of.
  const selected = (await selectTask(ctx)) ?? lastClosedHere(ctx, await loadTasks(ctx));
  if (!selected) throw noTask();
  const { passport } = selected;
  const task = passport.id;
  await takeInEdits(ctx, task);
  const events = honourForgetting((await readHistory(ctx, task)).events.filter((event) => !isLocal(event)));
  const id = harmlessId(ctx, task, events);
  // A task's branch and worktree are named after its id.
  const clean = await outgoing(ctx, new Map(id === task ? [] : [[slugOfId(task), slugOfId(id)]]));
  const during = await recordsOf((await readHistory(ctx, null)).events, task);
  const [own, typed] = [await collectLedger(ctx, task, events, clean), await collectLedger(ctx, task, during, clean)];
  const bundle = {
    task,
    changes: withChanges ? await collectChanges(ctx, task) : null,
    ...own,
    attachments: { ...own.attachments, ...typed.attachments },
    ...(await collectSources(ctx, passport, [...events, ...during], clean)),
    records: during.length > 0 ? typed.events : undefined,
    chats: withChats && !ctx.withoutChats ? await collectChats(ctx, task, clean) : undefined,
  };
  return id === task ? bundle : JSON.parse(JSON.stringify(bundle).replaceAll(task, id));
}

export async function exportBundle(
  ctx: Context,
  input: Input<"exportBundle">,
): Promise<{ bytes: Uint8Array; bundle: BundleSummary }> {
  const file = encodeBundle(await collectBundle(ctx, input));
  return { bytes: file.bytes, bundle: summarise(file) };
}

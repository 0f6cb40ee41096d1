import type { Context } from "../../ledger/context.ts";
import { inOrder } from "../../ledger/history.ts";
import { derivedId } from "../../ledger/ids.ts";
import { slugOfId, taskId } from "../../model/task-id.ts";
import type { BundleFile } from "./file.ts";
import type { Bundle } from "./schema.ts";

/** The id that a preview shows is the one that the write takes. The same key gives the same copy again. */
async function idOfCopy(ctx: Context, { bundle, digest }: BundleFile, key: string | undefined): Promise<string> {
  const taken = await ctx.store.tasks();
  for (let number = 0; ; number++) {
    const random = (
      await derivedId("copy", key === undefined ? `${digest} ${number}` : bundle.task, key ?? null)
    ).slice(0, 8);
    const earlier = taken.find((id) => id.endsWith(`_${random}`));
    if (!earlier || key !== undefined) return earlier ?? taskId(ctx.now(), slugOfId(bundle.task), random);
  }
}

/** The bundle as another task. Its events get new ids, so that each id in the pack still names one record. */
export async function asNewTask(ctx: Context, file: BundleFile, key: string | undefined): Promise<Bundle> {
  const { bundle } = file;
  const task = await idOfCopy(ctx, file, key);
  // A chat is the same one in every copy. Only its link to the task is new.
  const joins = bundle.chats?.filter(({ type }) => type === "joined") ?? [];
  const renamed = new Map([[bundle.task, task]]);
  for (const { id } of [...bundle.events, ...(bundle.records ?? []), ...joins])
    renamed.set(id, await derivedId(task, "copy", id));
  const rename = <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (field, inner) => (field === "type" ? inner : (renamed.get(inner) ?? inner)));
  return {
    ...bundle,
    task,
    // New ids would otherwise reorder the events that share a number.
    events: inOrder(bundle.events).map((event, at) => ({ ...rename(event), seq: at + 1 })),
    checkpoints: Object.fromEntries(Object.entries(bundle.checkpoints).map(([id, state]) => [rename(id), state])),
    sources: rename(bundle.sources),
    records: bundle.records?.map(rename),
    chats: bundle.chats?.map((entry) => (entry.type === "joined" ? rename(entry) : entry)),
  };
}

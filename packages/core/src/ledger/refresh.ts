import type { StoredText } from "../model/ports/store.ts";
import type { Context } from "./context.ts";
import { readStamped } from "./stamp.ts";
import type { Projection } from "./view.ts";
import { stateProjection } from "./views/repository.ts";
import { sourcesProjection } from "./views/sources.ts";
import { taskProjection } from "./views/task.ts";
import { write } from "./write.ts";

/** Takes in the edits of those views that `wanted` picks by their text, and writes them anew. */
async function refreshViews(ctx: Context, wanted: (text: string) => boolean): Promise<void> {
  const all: Projection<unknown>[] = [
    stateProjection,
    sourcesProjection,
    ...(await ctx.store.tasks()).map(taskProjection),
  ];
  const picked: Projection<unknown>[] = [];
  for (const projection of all) {
    if (wanted((await ctx.store.readFile(projection.file).catch(() => null)) ?? "")) picked.push(projection);
  }
  if (picked.length === 0) return;
  await write(ctx, { name: "refresh-views", ledger: null, key: undefined }, async (writer) => {
    // A ledger that cannot be read must not hold up the others.
    for (const projection of picked) await writer.load(projection).catch(() => {});
    return null;
  });
}

/** Changed in place, a view would fail its checksum and pass for an edit by hand. One that is such an edit stays one. */
export const isRebuilt = ({ role, text }: StoredText): boolean =>
  role === "derived" || (role === "view" && readStamped(text) !== null);

/** Runs a rewrite of stored text. Edits by hand reach the ledgers before it, and the views are made anew after it. */
export async function withFreshViews(ctx: Context, rewrite: () => Promise<void>): Promise<void> {
  await refreshViews(ctx, (text) => text !== "" && !readStamped(text));
  await rewrite();
  ctx.histories.clear();
  await refreshViews(ctx, () => true);
}

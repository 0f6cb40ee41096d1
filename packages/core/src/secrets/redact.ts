import type { Context } from "../context.ts";
import type { Input } from "../inputs.ts";
import { readStamped } from "../ledger/stamp.ts";
import type { Projection } from "../ledger/view.ts";
import { write } from "../ledger/write.ts";
import { stateProjection } from "../passport/repository-state.ts";
import { taskProjection } from "../passport/task-view.ts";
import type { StoredText } from "../ports/store.ts";
import { sourcesProjection } from "../sources/view.ts";
import { cleanStored } from "./clean.ts";
import { beginSearch, findInRecords, report, type Search, type SecretFinding, type SecretScan } from "./scan.ts";

/** `findings` is what was there before; `ok` says whether the records are clean now. */
export interface SecretsRedaction extends SecretScan {
  written: boolean;
  /** What a scan finds after the rewrite. Empty in a preview. */
  remaining: SecretFinding[];
}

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
  await write(ctx, { name: "redactSecrets", ledger: null, key: undefined }, async (writer) => {
    // A ledger that cannot be read is among the findings, and must not hold up the others.
    for (const projection of picked) await writer.load(projection).catch(() => {});
    return null;
  });
}

function replacement({ rules }: Search, file: StoredText): string | null {
  const { text } = cleanStored(rules, file);
  // Changed in place, a view would fail its checksum and pass for an edit by hand. One that is such an edit stays one.
  const rebuilt = file.role === "derived" || (file.role === "view" && readStamped(file.text));
  return rebuilt && text !== file.text ? null : text;
}

export async function redactSecrets(caller: Context, input: Input<"redactSecrets">): Promise<SecretsRedaction> {
  const search = await beginSearch(caller);
  const before = await report(caller, search);
  if (!input.write || before.ok) return { ...before, written: false, remaining: [] };

  const { mask } = search;
  const ctx: Context = {
    ...caller,
    warn: (finding) =>
      caller.warn({ ...finding, message: mask(finding.message), ...(finding.hint && { hint: mask(finding.hint) }) }),
  };
  await refreshViews(ctx, (text) => text !== "" && !readStamped(text));
  await search.texts.rewrite((file) => replacement(search, file));
  ctx.histories.clear();
  await refreshViews(ctx, () => true);
  const remaining = await findInRecords(search);
  return { ...before, ok: remaining.length === 0, written: true, remaining };
}

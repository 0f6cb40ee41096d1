import type { Context } from "../../ledger/context.ts";
import { isRebuilt, withFreshViews } from "../../ledger/refresh.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { StoredText } from "../../model/ports/store.ts";
import { dropTurnIndexes } from "../../work/chats/turn-index.ts";
import { collectNow } from "../../work/checkpoints/retention/collect.ts";
import { cleanStored } from "./clean.ts";
import { beginSearch, report, type Search, type SecretFinding, type SecretScan } from "./scan.ts";
import { copiesWithout, secretFiles } from "./strip.ts";

/** `findings` is what was there before; `ok` says whether the records are clean now. */
export interface SecretsRedaction extends SecretScan {
  written: boolean;
  /** What a scan finds after the rewrite. Empty in a preview. */
  remaining: SecretFinding[];
  /** The files of secrets that a write takes out of snapshots, and how many snapshots hold one before and after. */
  stripped: { files: string[]; snapshots: number; remaining: number };
}

const WAIT_MS = 30_000;

function replacement({ rules }: Search, file: StoredText, copies: Map<string, string>): string | null {
  const text = cleanStored(rules, file).text.replace(/\b[\da-f]{40}\b/g, (id) => copies.get(id) ?? id);
  return text !== file.text && isRebuilt(file) ? null : text;
}

export async function redactSecrets(caller: Context, input: Input<"redactSecrets">): Promise<SecretsRedaction> {
  const search = await beginSearch(caller);
  const before = await report(caller, search);
  const held = await secretFiles(caller);
  const files = [...new Set([...held.values()].flat())].map(search.mask).sort();
  const stripped = { files, snapshots: held.size, remaining: held.size };
  if (!input.write || before.findings.length + held.size === 0) {
    // A run that was cut short may have left such files in objects that no snapshot names any more.
    if (input.write && caller.workspace.storage) await collectNow(caller, WAIT_MS);
    return { ...before, written: false, remaining: [], stripped };
  }

  const { mask } = search;
  const ctx: Context = {
    ...caller,
    warn: (finding) =>
      caller.warn({ ...finding, message: mask(finding.message), ...(finding.hint && { hint: mask(finding.hint) }) }),
  };
  // Copies are stored, then named, and only then do the originals go. So a run that is cut short loses no file.
  const copies = await copiesWithout(ctx, held);
  await withFreshViews(ctx, () => search.texts.rewrite((file) => replacement(search, file, copies)));
  await dropTurnIndexes(ctx);
  for (const copy of copies.values()) await ctx.workspace.storage?.recorded(copy);
  if (copies.size > 0) await collectNow(ctx, WAIT_MS);
  const after = await report(ctx, await beginSearch(ctx));
  stripped.remaining = (await secretFiles(ctx)).size;
  return { ...after, findings: before.findings, written: true, remaining: after.findings, stripped };
}

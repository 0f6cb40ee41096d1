import type { Context } from "../../ledger/context.ts";
import { isRebuilt, withFreshViews } from "../../ledger/refresh.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { StoredText } from "../../model/ports/store.ts";
import { cleanStored } from "./clean.ts";
import { beginSearch, findInRecords, report, type Search, type SecretFinding, type SecretScan } from "./scan.ts";

/** `findings` is what was there before; `ok` says whether the records are clean now. */
export interface SecretsRedaction extends SecretScan {
  written: boolean;
  /** What a scan finds after the rewrite. Empty in a preview. */
  remaining: SecretFinding[];
}

function replacement({ rules }: Search, file: StoredText): string | null {
  const { text } = cleanStored(rules, file);
  return text !== file.text && isRebuilt(file) ? null : text;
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
  await withFreshViews(ctx, () => search.texts.rewrite((file) => replacement(search, file)));
  const remaining = await findInRecords(search);
  return { ...before, ok: remaining.length === 0, written: true, remaining };
}

import { isSecretFile } from "../../base/redaction/files.ts";
import type { Context } from "../../ledger/context.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";

/** Snapshots hold exact bytes, so text drawn from them is redacted. In a secret or ignored file any value may be a secret. */
export function withSafePatch(ctx: Context, file: FileDiff): FileDiff {
  if (!file.patch) return file;
  const withheld = file.ignored || [file.path, file.from ?? ""].some(isSecretFile);
  return {
    ...file,
    patch: withheld ? `The content of ${file.path} is withheld: it may hold secrets.\n` : ctx.redact(file.patch),
  };
}

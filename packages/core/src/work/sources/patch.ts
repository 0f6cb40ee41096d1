import type { Context } from "../../ledger/context.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";

const ENV_FILE = /(?:^|\/)\.env(?!\.(?:example|sample|template)$)[^/]*$/;

/** Snapshots hold exact bytes, so text drawn from them is redacted. In an env or ignored file any value may be a secret. */
export function withSafePatch(ctx: Context, file: FileDiff): FileDiff {
  if (!file.patch) return file;
  const withheld = file.ignored || [file.path, file.from ?? ""].some((path) => ENV_FILE.test(path));
  return {
    ...file,
    patch: withheld ? `The content of ${file.path} is withheld: it may hold secrets.\n` : ctx.redact(file.patch),
  };
}

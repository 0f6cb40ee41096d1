import { isSecretFile } from "../../base/redaction/files.ts";
import type { Detector, SecretKind } from "../../base/redaction/redactor.ts";
import { decodeText, encodingOf } from "../../base/text/decode.ts";
import type { Context } from "../../ledger/context.ts";
import { isEvent, type LedgerEvent } from "../../model/events/all.ts";

export interface SecretSnapshot {
  snapshot: string;
  checkpoints: string[];
  /** `file-name` where the name alone gives it away. */
  files: { path: string; kind: SecretKind | "file-name" }[];
  /** How many files or folders were not looked into: too large, past the scan's allowance, or damaged. */
  unread: number;
}

const MAX_FILE_BYTES = 2 ** 20;
const MAX_BYTES = 2 ** 27;

/** The snapshots that have secret-looking files or could not be read in full, newest first. */
export async function searchSnapshots(
  ctx: Context,
  detector: Detector,
  events: LedgerEvent[],
): Promise<SecretSnapshot[]> {
  const { storage } = ctx.workspace;
  if (!storage?.search) return [];
  const held = new Set(await storage.held());
  const named = new Map<string, string[]>();
  const checkpoints = events.filter((event) => isEvent(event, "checkpoint"));
  for (const { id, checkpointId, snapshot } of checkpoints.sort((a, b) => (a.ts < b.ts ? 1 : -1))) {
    // One that has lost only its ref still has its files.
    if (snapshot) named.set(snapshot, [...(named.get(snapshot) ?? []), checkpointId ?? id]);
  }
  const results = await storage.search<SecretKind | "file-name">([...new Set([...named.keys(), ...held])], {
    maxFileBytes: MAX_FILE_BYTES,
    maxBytes: MAX_BYTES,
    byName: (path) => (isSecretFile(path) ? "file-name" : null),
    byContent(bytes) {
      if (bytes.subarray(0, 8000).includes(0) && encodingOf(bytes) === "utf-8") return null;
      return detector.locate(decodeText(bytes))[0]?.kind ?? null;
    },
  });
  return results
    .filter(({ snapshot, files, unread }) => files.length > 0 || (unread > 0 && held.has(snapshot)))
    .map(({ snapshot, files, unread }) => ({
      snapshot,
      checkpoints: named.get(snapshot) ?? [],
      files: files.map(({ path, kind }) => ({ path: detector.redact(path), kind })),
      unread,
    }));
}

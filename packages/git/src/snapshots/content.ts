import { closeSync, readlinkSync } from "node:fs";
import type { Place, SkippedFile, SnapshotOptions } from "@agentpack/core";
import { isSecretFile } from "@agentpack/core/internal";
import { chunksOf, openRegular } from "../files/chunks.ts";
import { byPath, onDisk, toText } from "../files/raw-path.ts";
import { type Leaf, LINK } from "../objects/tree.ts";
import { outsideCheckout } from "../repository/sparse.ts";
import type { Entry } from "../scan/look.ts";
import { type SurveyOptions, survey } from "../scan/survey.ts";
import type { Listing } from "../scan/walk.ts";
import type { Meta } from "./layout.ts";

/** What a snapshot of the worktree would hold. */
interface Content extends Meta {
  held: Entry[];
}

function reasonToSkip(entry: Entry, options: SnapshotOptions): SkippedFile["reason"] | null {
  if (entry.ignored && options.trackedOnly) return "ignored";
  const path = toText(entry.path);
  if (options.exclude?.(path)) return "excluded";
  if (options.secret?.(path)) return "secret";
  if (entry.mode !== LINK && entry.size > options.maxFileBytes) return "too-large";
  return entry.problem ? "unreadable" : null;
}

/** What a caller is told was skipped. Ignored files can be thousands, and are no news. */
export const worthNaming = (skipped: SkippedFile[]): SkippedFile[] =>
  skipped.filter(({ reason }) => reason !== "ignored").map((file) => ({ ...file, path: toText(file.path) }));

export async function surveyForSnapshot(
  place: Place,
  options: SnapshotOptions,
  meanwhile?: SurveyOptions["meanwhile"],
): Promise<Listing> {
  const listing = await survey(place, {
    includeIgnored: options.includeIgnored ?? false,
    onProgress: options.onProgress,
    meanwhile,
    alsoHash: (entry) => !entry.nested && !reasonToSkip(entry, options),
  });
  return { ...listing, skipped: [...listing.skipped, ...(await outsideCheckout(place))] };
}

export function contentOf(listing: Listing, options: SnapshotOptions): Content {
  const held: Entry[] = [];
  const skipped = [...listing.skipped];
  for (const entry of listing.entries) {
    if (entry.nested || entry.problem === "gone") continue;
    const reason = reasonToSkip(entry, options);
    if (reason) skipped.push({ path: entry.path, reason });
    else held.push(entry);
  }
  const ignored = held.filter((entry) => entry.ignored).map((entry) => entry.path);
  const secrets = held.map(({ path }) => path).filter(isSecretFile);
  return { held, skipped: skipped.sort(byPath), ignored: ignored.sort(), secrets: secrets.sort() };
}

/** A file's bytes or a link's target, as they are now. Null if the file has grown past `maxBytes`. */
export function currentBytes(root: string, leaf: Leaf, maxBytes: number): Buffer | null {
  const path = onDisk(root, leaf.path);
  if (leaf.mode === LINK) return readlinkSync(path, "buffer");
  const file = openRegular(path);
  if (!file) throw new Error("no longer a regular file");
  if (file.size <= maxBytes) {
    const chunks = [...chunksOf(file)];
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  }
  closeSync(file.fd);
  return null;
}

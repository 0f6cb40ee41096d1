import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { FileChange, Place } from "@agentpack/core";
import { byPath, toText } from "../files/raw-path.ts";
import { withBatch } from "../objects/batch.ts";
import { compareTrees, kindOf } from "../objects/compare.ts";
import { objectHeader } from "../objects/id.ts";
import { hasObject, readLoose } from "../objects/loose.ts";
import { ensureShadow, shadowDir } from "../objects/shadow.ts";
import type { Trees } from "../objects/tree.ts";

// Manifests name content that is stored nowhere. Among git's own objects they would be broken links.
const manifestsDir = (place: Place) => join(shadowDir(place), "manifests");

export async function saveManifest(place: Place, manifest: Trees): Promise<void> {
  const dir = manifestsDir(place);
  const missing = [...manifest.objects].filter(([oid]) => !hasObject(dir, oid));
  if (missing.length === 0) return;
  await ensureShadow(place);
  await withBatch(dir, async (batch) => {
    for (const [oid, tree] of missing) {
      batch.add(oid, deflateSync(Buffer.concat([Buffer.from(objectHeader("tree", tree.length)), tree]), { level: 1 }));
    }
  });
}

/** Null if any part of the earlier manifest that the answer needs is missing or damaged. */
export async function changesSince(place: Place, fingerprint: string, now: Trees): Promise<FileChange[] | null> {
  const dir = manifestsDir(place);
  const read = async (oid: string) => now.objects.get(oid) ?? readLoose(dir, oid);
  const differences = await compareTrees(fingerprint, now.root, read).catch(() => null);
  if (!differences) return null;
  return differences
    .map((difference) => ({ path: toText(difference.path).replace(/\/\.git$/, ""), change: kindOf(difference) }))
    .sort(byPath);
}

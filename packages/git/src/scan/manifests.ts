import { join } from "node:path";
import type { Place, Scan } from "@agentpack/core";
import { byPath, toText } from "../files/raw-path.ts";
import { kindOf, treeComparer } from "../objects/compare.ts";
import { withHeader } from "../objects/id.ts";
import { hasObject } from "../objects/loose.ts";
import { readObject } from "../objects/read.ts";
import type { Trees } from "../objects/tree.ts";

// Manifests name content that is stored nowhere. Among git's own objects they would be broken links.
export const manifestsDir = (place: Place): string => join(place.packDir, "shadow.git", "manifests");

export async function saveManifest(place: Place, manifest: Pick<Trees, "objects">): Promise<void> {
  const dir = manifestsDir(place);
  const missing = [...manifest.objects].filter(([oid]) => !hasObject(dir, oid));
  if (missing.length === 0) return;
  const { ensureShadow } = await import("../objects/shadow.ts");
  const { withBatch } = await import("../objects/batch.ts");
  await ensureShadow(place);
  await withBatch(dir, async (batch) => {
    for (const [oid, tree] of missing) {
      batch.add(oid, withHeader("tree", tree));
      await batch.keepProgress();
    }
  });
}

/** The answer is null if any part of the earlier manifest that it needs is missing or damaged. */
export function changesUpTo(place: Place, now: Trees): Scan["changedSince"] {
  const dir = manifestsDir(place);
  const compare = treeComparer(async (oid) => now.objects.get(oid) ?? readObject(dir, oid));
  return async (fingerprint) => {
    if (fingerprint === now.root) return [];
    const differences = await compare(fingerprint, now.root).catch(() => null);
    if (!differences) return null;
    return differences
      .map((difference) => ({ path: toText(difference.path).replace(/\/\.git$/, ""), change: kindOf(difference) }))
      .sort(byPath);
  };
}

import type { Finding } from "../../../base/error.ts";
import type { Inventory, Sweep } from "../../../model/ports/storage.ts";
import type { Needs } from "./needs.ts";
import type { KeepReason } from "./retention.ts";
import { totalOf } from "./store.ts";

export interface CollectionPlan {
  /** `expired`: past `keepAuto`, or a safety checkpoint past 30 days. `unrecorded`: no checkpoint names it. */
  drop: { snapshot: string; reason: "expired" | "over-cap" | "unrecorded"; checkpoints: string[] }[];
  /** How many snapshots stay for each reason. */
  kept: Partial<Record<KeepReason | "recent" | "doubt", number>>;
  bytes: { before: number; freed: number; after: number };
  /** What stays is over the cap. */
  full: boolean;
  /** What cannot be read. While there is any, only temporary files are removed. */
  findings: Finding[];
}

/** A store that is over its cap is taken down to this share of it, so that the next checkpoints find room. */
const LOW_WATER = 0.9;

const damaged = (id: string): Finding => ({
  code: "damaged-snapshot",
  message: `Part of ${id} in the snapshot store cannot be read, so what it needs is unknown.`,
  hint: `A checkpoint of the same content mends it. To give it up, delete its ref: \`git --git-dir=.agentpack/shadow.git update-ref -d refs/snapshots/${id}\`.`,
});

export async function planCollection(inventory: Inventory, needs: Needs, cap: number): Promise<Sweep<CollectionPlan>> {
  const held = new Map(inventory.snapshots.map((snapshot) => [snapshot.id, snapshot]));
  const reasons = new Map<string, KeepReason | "recent">(needs.needed);
  for (const { id, pending } of held.values()) if (pending && !reasons.has(id)) reasons.set(id, "pending");
  const recent = needs.recent.filter((id) => held.has(id) && !reasons.has(id));
  for (const id of recent) if (held.get(id)?.packed) reasons.set(id, "recent");
  // A checkpoint's snapshot that has lost only its ref is weighed too, and so keeps its objects.
  const fixed = [...reasons.keys()].filter((id) => held.has(id) || needs.checkpoints.has(id));

  const line: { id: string; readable: boolean; upTo: number }[] = [];
  for (const id of [...fixed, ...recent.filter((one) => !reasons.has(one))]) {
    const { bytes, readable } = await inventory.weigh(id);
    line.push({ id, readable, upTo: (line.at(-1)?.upTo ?? inventory.fixedBytes) + bytes });
  }
  const over = (line.at(-1)?.upTo ?? 0) > cap;
  const staying = line.filter(({ upTo }, place) => !over || place < fixed.length || upTo <= cap * LOW_WATER);
  const broken = staying.filter(({ id, readable }) => !readable && held.has(id)).map(({ id }) => id);
  const findings = [...needs.doubts, ...[...inventory.unreadable, ...broken].map(damaged)];
  const inDoubt = findings.length > 0;

  const [stays, inLine] = [staying, line].map((part) => new Set(part.map(({ id }) => id)));
  const drop: CollectionPlan["drop"] = [];
  const kept: CollectionPlan["kept"] = {};
  for (const snapshot of [...held.keys()].sort()) {
    const checkpoints = needs.checkpoints.get(snapshot) ?? [];
    if (stays?.has(snapshot) || inDoubt) {
      const reason = stays?.has(snapshot) ? (reasons.get(snapshot) ?? "recent") : "doubt";
      kept[reason] = (kept[reason] ?? 0) + 1;
    } else {
      const reason = inLine?.has(snapshot) ? "over-cap" : checkpoints.length > 0 ? "expired" : "unrecorded";
      drop.push({ snapshot, reason, checkpoints });
    }
  }
  const before = totalOf(inventory.bytes);
  const after = inDoubt ? before - inventory.bytes.temporary : (staying.at(-1)?.upTo ?? inventory.fixedBytes);
  const bytes = { before, freed: Math.max(0, before - after), after };
  const plan = { drop, kept, bytes, full: after > cap, findings };
  return { plan, keep: inDoubt ? "all" : staying.length, inUse: needs.inUse };
}

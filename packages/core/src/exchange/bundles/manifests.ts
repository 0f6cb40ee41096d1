import { standing } from "../../ledger/history.ts";
import { presentChecks } from "../../model/checks.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import { evidenceIn } from "../../work/evidence/records.ts";
import { fromBase64, objectId, readTree } from "./objects.ts";
import { type Bundle, damaged } from "./schema.ts";

const RECENT_RUNS = 10;
// A few small trees that share folders can list billions of files.
const MAX_FILES = 5_000_000;
const MAX_DEPTH = 200;

/** The checks that count, and the plan. Given its own result and the standing events that follow, it gives that of all. */
export function boundToContent(events: LedgerEvent[]): LedgerEvent[] {
  const evidence = evidenceIn(standing(events));
  const wanted = new Set([...presentChecks(evidence), ...evidence.slice(-RECENT_RUNS)]);
  return [...evidence.filter((run) => wanted.has(run)), ...events.filter(({ type }) => type === "plan-set").slice(-1)];
}

/** The content that another machine will want to name its differences from. */
export const wantedFingerprints = (events: LedgerEvent[]): string[] => [
  ...new Set(boundToContent(events).flatMap(({ fingerprint }) => (typeof fingerprint === "string" ? fingerprint : []))),
];

/** Only the trees that these events' fingerprints reach. */
export function manifestsFor(events: LedgerEvent[], trees: Bundle["manifests"]): Bundle["manifests"] {
  const reached = new Set(wantedFingerprints(events).filter((id) => Object.hasOwn(trees, id)));
  for (const id of reached) for (const folder of readTree(fromBase64(trees[id] ?? "")).folders) reached.add(folder);
  return Object.fromEntries([...reached].map((id) => [id, trees[id] ?? ""]));
}

export function checkManifests(trees: Bundle["manifests"]): void {
  const known = new Map<string, { files: number; depth: number }>();
  const tooLarge = () => damaged("one of its manifests lists more than any worktree holds");

  function measure(id: string, above: number): { files: number; depth: number } {
    const measured = known.get(id);
    if (measured) return measured;
    if (above > MAX_DEPTH) throw tooLarge();
    const bytes = fromBase64(trees[id] ?? "");
    if (objectId("tree", bytes) !== id) throw damaged(`its manifest ${id} is missing or does not match its id`);
    const { entries, folders } = readTree(bytes);
    const size = { files: entries, depth: 0 };
    for (const { files, depth } of folders.map((folder) => measure(folder, above + 1))) {
      size.files += files;
      size.depth = Math.max(size.depth, depth + 1);
    }
    if (size.files > MAX_FILES || size.depth > MAX_DEPTH) throw tooLarge();
    known.set(id, size);
    return size;
  }

  for (const id of Object.keys(trees)) measure(id, 0);
}

import type { Finding, Place, Store } from "@agentpack/core";
import { strayCopies } from "../copies.ts";
import type { Target } from "../names.ts";
import type { ChangePreview } from "./preview.ts";
import type { Probe } from "./probe.ts";
import type { Changes, InstallOptions, InstallPlan } from "./types.ts";

export { lastHeard, noteHeard } from "./heard.ts";
export type { FileChange, InstallOptions, InstallPlan } from "./types.ts";
export type { ChangePreview, Probe };

/** What an install would change. It writes nothing, and refuses a file that it cannot parse. */
export async function planInstall(place: Place, options: InstallOptions = {}): Promise<InstallPlan> {
  return (await import("./plan.ts")).installPlan(place, options);
}

/** What would undo the install of these targets, by default of all. The pack stays. */
export async function planUninstall(
  place: Place,
  options: Pick<InstallOptions, "targets" | "global"> = {},
): Promise<InstallPlan> {
  return (await import("./plan.ts")).uninstallPlan(place, options);
}

/** Makes all of a plan's changes, or none. The pack must exist. */
export async function applyInstall(plan: Changes): Promise<void> {
  (await import("./apply.ts")).apply(plan);
}

/** Brings an earlier release's install up to date. It never fails: what one process cannot do, the next one does. */
export async function upgradeInstall(place: Place, store: Store): Promise<void> {
  if (strayCopies(place).length === 0) return;
  try {
    // A pack that is not ours to read is not ours to change.
    await store.config();
    await store.chats?.transact(async () => (await import("./upgrade.ts")).upgrade(place));
  } catch {
    // Until then, all is read where it lies.
  }
}

/** A plan's changes as diffs, with paths from `root`. */
export async function previewInstall(plan: InstallPlan, root: string): Promise<ChangePreview[]> {
  const { preview } = await import("./preview.ts");
  return plan.changes.map((change) => preview(change, root));
}

/** What of the install no longer works in this worktree. Cheap enough for every resume. */
export async function checkInstall(place: Place): Promise<Finding[]> {
  return (await import("./standing.ts")).installFindings(place);
}

/** The targets that the pack records as installed. */
export async function installedTargets(place: Place): Promise<Target[]> {
  const { readRecord, targetsIn } = await import("./record.ts");
  return targetsIn(readRecord(place));
}

/** Runs each installed hook line as its client would. The launcher is run too, so check it first. */
export async function probeHooks(place: Place, global: boolean): Promise<Probe[]> {
  return (await import("./probe.ts")).probe(place, global);
}

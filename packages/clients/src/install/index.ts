import type { Place } from "@agentpack/core";
import type { Target } from "../names.ts";
import type { ChangePreview } from "./preview.ts";
import type { InstallOptions, InstallPlan } from "./types.ts";

export type { FileChange, InstallOptions, InstallPlan } from "./types.ts";
export type { ChangePreview };

/** What an install would change. It writes nothing, and refuses a file that it cannot parse. */
export async function planInstall(place: Place, options: InstallOptions = {}): Promise<InstallPlan> {
  return (await import("./plan.ts")).installPlan(place, options);
}

/** What would undo the install of these targets, by default of all. The pack stays. */
export async function planUninstall(place: Place, { targets }: { targets?: Target[] } = {}): Promise<InstallPlan> {
  return (await import("./plan.ts")).uninstallPlan(place, targets);
}

/** Makes all of a plan's changes, or none. The pack must exist. */
export async function applyInstall(plan: InstallPlan): Promise<void> {
  (await import("./apply.ts")).apply(plan);
}

/** A plan's changes as diffs, with paths from `root`. */
export async function previewInstall(plan: InstallPlan, root: string): Promise<ChangePreview[]> {
  const { preview } = await import("./preview.ts");
  return plan.changes.map((change) => preview(change, root));
}

/** The targets that the pack records as installed. */
export async function installedTargets(place: Place): Promise<Target[]> {
  const { readRecord, targetsIn } = await import("./record.ts");
  return targetsIn(readRecord(place));
}

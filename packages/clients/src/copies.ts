import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";

/** The record of the install, and the folder of saved and parked settings. Both quote files that can hold tokens. */
export type Copies = "install.json" | "clients";

/** The git folder's, where no commit or package reaches them. Outside git, or if it lies there too, the pack. */
export function copiesHome({ git, worktree, packDir }: Place): string {
  if (!git || dirname(packDir) === git.commonDir) return packDir;
  return join(worktree === "." ? git.dir : git.commonDir, "agentpack");
}

/** Where they are. Those in the pack count until a process that may write has moved them. */
export function copiesPath(place: Place, name: Copies): string {
  const [proper, inPack] = [join(copiesHome(place), name), join(place.packDir, name)];
  return !existsSync(proper) && existsSync(inPack) ? inPack : proper;
}

/** Those that are still to be moved out of the pack, in the order to move them. */
export const strayCopies = (place: Place): Copies[] =>
  copiesHome(place) === place.packDir
    ? []
    : (["clients", "install.json"] as const).filter((name) => existsSync(join(place.packDir, name)));

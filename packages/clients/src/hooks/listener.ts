import { existsSync } from "node:fs";
import type { Happening, Pack, Place, Store } from "@agentpack/core";
import { startDir } from "./start-dir.ts";

/** Opens the pack as seen from a folder. */
export type Open = (dir: string) => Promise<{ pack: Pack; place: Place; store: Store }>;

export interface Listener {
  pack: Pack;
  place: Place;
  /** It is another project's pack. It gets the checks that ran there, and none of the chat's words. */
  foreign: boolean;
}

interface Folders {
  /** Where it happened. */
  cwd: string;
  /** Where the chat began. */
  home: string;
  /** See `HookEvent.cwdMoves`. */
  cwdMoves: boolean | undefined;
}

/** The pack to tell of a happening. Null for a command that ran in no project, which is no evidence. */
export async function listenerFor(
  happening: Happening,
  { cwd, home, cwdMoves }: Folders,
  open: Open,
): Promise<Listener | null> {
  const began = await open(home);
  const own = existsSync(began.place.packDir) || home === cwd ? began : await open(cwd);
  const dir = (cwdMoves && (await startDir(happening, cwd, own.store))) || cwd;
  const here = dir === home ? began : await open(dir);
  if (here.place.packDir === own.place.packDir) return { ...here, foreign: false };
  if (!("command" in happening)) return { ...own, foreign: false };
  return existsSync(here.place.packDir) ? { ...here, foreign: true } : null;
}

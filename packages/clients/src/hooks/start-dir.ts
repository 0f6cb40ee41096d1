import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Happening, Place, Store } from "@agentpack/core";

/**
 * Where a command began, for a client whose shell keeps its folder: after `cd api && npm test` it reports `api`, and
 * the same line read from there would name `api/api`. The folder is noted before the command and returned after it.
 */
export async function startDir(
  happening: Happening,
  cwd: string,
  { place, store }: { place: Place; store: Store },
): Promise<string | null> {
  if (!("command" in happening) || !happening.call || !/\b(cd|pushd|popd)\b/.test(happening.command)) return null;
  const file = `cache/start-dirs/${happening.call.replace(/[^\w-]/g, "_").slice(-100)}.dir`;
  if (happening.type === "before-command") {
    // Writing must not make a pack where there is none, and this throws there.
    await store.config();
    await store.writeView(file, cwd);
    return null;
  }
  const dir = await store.readFile(file);
  if (dir !== null) rmSync(join(place.packDir, file), { force: true });
  return dir;
}

import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@agentpack/core";

export const heardFile = ({ packDir }: Place, client: string): string => join(packDir, `heard-from-${client}`);

/** Notes that a client runs its global hook, which it does only once the user has trusted it. */
export function noteHeard(home: Place, client: string): void {
  try {
    if (existsSync(join(home.packDir, "install.json"))) writeFileSync(heardFile(home, client), "", { mode: 0o600 });
  } catch {
    // A home folder that cannot be written must not cost the prompt.
  }
}

export const lastHeard = (home: Place, client: string): string | null =>
  statSync(heardFile(home, client), { throwIfNoEntry: false })?.mtime.toISOString() ?? null;

import { randomBytes } from "node:crypto";
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "@agentpack/core/internal";

const PREFIX = "tmp_agentpack_";
// Age decides, not the process id: the writer may live in another container.
const ABANDONED_MS = 10 * 60_000;

export const scratchName = (): string => PREFIX + randomBytes(8).toString("hex");

export const isScratch = (name: string): boolean => name.startsWith(PREFIX);

/** Removes what killed writers left in `dir`. A writer that was only paused then fails, and reports no success. */
export function sweepScratch(dir: string): void {
  for (const name of readdirSync(dir).filter(isScratch)) {
    const path = join(dir, name);
    // Its writer may have finished, or another sweep may have come first.
    attempt(
      () => Date.now() - lstatSync(path).mtimeMs > ABANDONED_MS && rmSync(path, { recursive: true, force: true }),
    );
  }
}

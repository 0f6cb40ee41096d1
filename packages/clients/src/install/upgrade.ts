import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { type Copies, copiesHome, strayCopies } from "../copies.ts";
import { apply } from "./apply.ts";
import { unhidingPlan } from "./plan.ts";

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    cpSync(from, `${to}.part`, { recursive: true });
    renameSync(`${to}.part`, to);
    rmSync(from, { recursive: true });
  }
}

/** A second one, as from an earlier release that ran since, replaces nothing. */
function moveOut(place: Place, name: Copies): void {
  const home = copiesHome(place);
  const taken = existsSync(join(home, name));
  move(join(place.packDir, name), taken ? join(home, "clients", "saved", randomUUID(), name) : join(home, name));
}

/** Earlier releases kept copies of settings in the pack, and hid the instruction files that they made from git. */
export function upgrade(place: Place): void {
  for (const name of strayCopies(place)) {
    // The record moves last, so that an upgrade which is cut short is tried again.
    if (name === "install.json") apply(unhidingPlan(place));
    moveOut(place, name);
  }
}

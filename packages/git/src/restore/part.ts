import { existsSync } from "node:fs";
import type { Place, Restorer } from "@agentpack/core";
import { leased } from "../storage/part.ts";
import { markerFile } from "./places.ts";

export function restorer(place: Place): Restorer {
  return {
    plan: (snapshot, options) =>
      leased(place, async () => (await import("./prepare.ts")).prepare(place, snapshot, options)),
    // One lease from the plan to the last write, so that what was verified is still there.
    exclusively: async (work) => (await import("./marker.ts")).exclusively(place, () => leased(place, work)),
    apply: async (plan, safety, onProgress) => (await import("./apply.ts")).apply(place, plan, safety, onProgress),
    unfinished: async (now) =>
      existsSync(markerFile(place)) ? (await import("./marker.ts")).unfinished(place, now) : null,
    settle: async () => (await import("./marker.ts")).settle(place),
  };
}

import { existsSync } from "node:fs";
import type { Place, Restorer } from "@agentpack/core";
import { markerFile } from "./places.ts";

export function restorer(place: Place): Restorer {
  const leased = async <T>(work: () => Promise<T>) => (await import("../storage/lease.ts")).withLease(place, work);
  return {
    plan: (snapshot, options) => leased(async () => (await import("./prepare.ts")).prepare(place, snapshot, options)),
    // One lease from the plan to the last write, so that what was verified is still there.
    exclusively: async (work) => (await import("./marker.ts")).exclusively(place, () => leased(work)),
    apply: async (plan, safety, onProgress) => (await import("./apply.ts")).apply(place, plan, safety, onProgress),
    unfinished: async (now) =>
      existsSync(markerFile(place)) ? (await import("./marker.ts")).unfinished(place, now) : null,
    settle: async () => (await import("./marker.ts")).settle(place),
  };
}

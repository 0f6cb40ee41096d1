import type { Progress } from "@agentpack/core";

const INTERVAL_MS = 100;

export type OnProgress = (progress: Progress) => void;

/** Reports a phase's first step, its last, and about ten a second between them. */
export function meter(phase: Progress["phase"], onProgress?: OnProgress): (done: number, total: number | null) => void {
  let last = 0;
  return (done, total) => {
    if (!onProgress || (done !== total && Date.now() - last < INTERVAL_MS)) return;
    last = Date.now();
    onProgress({ phase, done, total });
  };
}

import assert from "node:assert/strict";

/** Unrecorded rounds, which fill the system's file cache and the pack's own. */
const WARM_UP = 2;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * A scenario exports:
 * - `target`: the most that it should take, in multiples of `node -e 0`. Optional.
 * - `fixture(sandbox)`: builds the project, and returns its `description` and any facts that checks need.
 *   Scenarios that export the same function share one project.
 * - `run(project, measure)`: calls `measure(sample)` once, with any set-up and clean-up around it.
 *   `sample(round)` does the work once, throws unless the result is right, and returns the milliseconds.
 */
export async function runScenario(scenario, project, runs) {
  const times = [];
  const baselines = [];
  await scenario.run(project, async (sample) => {
    for (let round = 0; round < WARM_UP + runs; round++) {
      // Taking turns, so that a change in the machine's load reaches both.
      const baseline = await project.node(["-e", "0"]);
      const ms = await sample(round);
      assert.ok(ms > 0, "a sample must return its milliseconds");
      if (round < WARM_UP) continue;
      baselines.push(baseline.ms);
      times.push(ms);
    }
  });
  assert.equal(times.length, runs, "a scenario must await `measure` once");
  return { ms: median(times), fastest: Math.min(...times), slowest: Math.max(...times), baseline: median(baselines) };
}

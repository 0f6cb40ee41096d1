import assert from "node:assert/strict";

/** Unrecorded rounds, which fill the system's file cache and the pack's own. */
const WARM_UP = 2;

export function median(values) {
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
 * - `beside`: the name of another program or project to compare with. `sample` then runs that too, and returns
 *   `{ ours, theirs }`, each with `ms`. `target` is in multiples of theirs. Optional.
 * - `table(project, runs)`: in place of `run`, for what is not a time. It returns the lines to print.
 * - `maxMegabytes`: a target for peak memory, with `beside`. Both sides then give `cpu`, and ours `megabytes`. Optional.
 * - `slow`: it runs only when `--only` names it. Optional.
 * - `peer`: it installs another tool, and runs only with `--peers` or when named. Optional.
 * - `maxRuns`, `warmUp`: for slow scenarios, and for servers. Optional.
 */
export async function runScenario(scenario, project, asked) {
  const runs = Math.min(asked, scenario.maxRuns ?? asked);
  if (scenario.beside) return runBeside(scenario, project, runs);
  const warmUp = scenario.warmUp ?? WARM_UP;
  const times = [];
  const baselines = [];
  await scenario.run(project, async (sample) => {
    for (let round = 0; round < warmUp + runs; round++) {
      // Taking turns, so that a change in the machine's load reaches both.
      const baseline = await project.node(["-e", "0"]);
      const ms = await sample(round);
      assert.ok(ms > 0, "a sample must return its milliseconds");
      if (round < warmUp) continue;
      baselines.push(baseline.ms);
      times.push(ms);
    }
  });
  assert.equal(times.length, runs, "a scenario must await `measure` once");
  return { ms: median(times), fastest: Math.min(...times), slowest: Math.max(...times), baseline: median(baselines) };
}

async function runBeside(scenario, project, runs) {
  const samples = [];
  await scenario.run(project, async (sample) => {
    for (let round = 0; round < (scenario.warmUp ?? WARM_UP) + runs; round++) samples.push(await sample(round));
  });
  assert.ok(samples.length >= runs, "a scenario must await `measure`");
  const all = (side, figure) => samples.slice(-runs).map((sample) => sample[side][figure]);
  const times = all("ours", "ms");
  return {
    runs,
    ms: median(times),
    fastest: Math.min(...times),
    slowest: Math.max(...times),
    baseline: median(all("theirs", "ms")),
    cpuMultiple: median(all("ours", "cpu")) / median(all("theirs", "cpu")),
    megabytes: Math.max(...all("ours", "megabytes")),
  };
}

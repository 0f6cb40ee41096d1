import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { snapshotPair } from "../project/snapshot-pair.mjs";

export { largeTree as fixture } from "../project/large-tree.mjs";
export const beside = "git";
export const maxMegabytes = 250;
export const target = 4;
export const maxRuns = 7;
export const warmUp = 1;

export async function run(project, measure) {
  const { root, paths } = project;
  // Without an earlier snapshot, the warm-up takes the first.
  if (!existsSync(join(root, ".agentpack"))) await project.startOver();
  await measure((round) => {
    appendFileSync(join(root, paths[(round * 6007) % paths.length]), `// Edit ${round}\n`);
    return snapshotPair(project);
  });
}

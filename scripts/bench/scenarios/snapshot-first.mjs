import { snapshotPair } from "../project/snapshot-pair.mjs";

export { largeTree as fixture } from "../project/large-tree.mjs";
export const beside = "git";
export const maxMegabytes = 250;
export const target = 6;
export const maxRuns = 2;
export const warmUp = 0;

export async function run(project, measure) {
  await measure(async () => {
    await project.startOver();
    return snapshotPair(project);
  });
}

import assert from "node:assert/strict";

/** One snapshot by native git and one by the command. Both must hold the very same tree. */
export async function snapshotPair({ nativeSnapshot, limitedAgentpack, treesOf }) {
  const theirs = await nativeSnapshot();
  const ours = await limitedAgentpack("checkpoint", "-m", "Measured");
  const [expected, actual] = treesOf(theirs.stdout.trim(), ours.json.checkpoint.snapshot);
  assert.equal(actual, expected, "the snapshot should hold the tree that git made");
  return { ours, theirs };
}

import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { bundle, LIMITS, open } from "../../test/kit.ts";

const FILES = 700;
const CUT_OFF = 9;

// On this clock each file takes a millisecond to hash and another to store, and the process has 500 of them.
const ATTEMPT = `
  let now = 0;
  performance.now = () => (++now > 500 ? process.exit(${CUT_OFF}) : now);
  console.log((await workspace.snapshots.take(${JSON.stringify(LIMITS)})).id);`;

test("attempts at a first snapshot that are each cut off add up to a whole one", async () => {
  const repo = tempRepo();
  repo.write(Object.fromEntries(Array.from({ length: FILES }, (_, n) => [`d${n % 7}/f${n}`, `${n}\n`])));
  const { snapshots } = open(repo);
  const { run } = await bundle(tempRepo().root);
  const attempts = [run(repo, ATTEMPT)];
  while (attempts.at(-1).status === CUT_OFF && attempts.length < 8) attempts.push(run(repo, ATTEMPT));
  expect(attempts[0].status).toBe(CUT_OFF);
  expect(attempts.at(-1).status).toBe(0);
  expect(repo.git("--git-dir=.agentpack/shadow.git", "fsck", "--full")).toBe("");

  for (const name of ["cache", "shadow.git"]) rmSync(repo.path(".agentpack", name), { recursive: true });
  expect(attempts.at(-1).stdout.trim()).toBe((await snapshots.take(LIMITS)).id);
}, 60_000);

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const BIN = here("../../../packages/cli/dist/bin.js");
const FLOOD = here("../../../packages/cli/test/fixtures/flood.cjs");
const KINDS = ["plain", "colour", "no-newline", "binary"];
const HASH = `const hash = require("node:crypto").createHash("sha256");
process.stdin.on("data", (chunk) => hash.update(chunk)).on("end", () => console.log(hash.digest("hex")))`;

export const beside = "no capture";
export const maxMegabytes = 150;
export const maxRuns = 1;
export const warmUp = 0;

export async function fixture(sandbox) {
  sandbox.git("init");
  await sandbox.agentpack("init");
  return { description: `A command that prints 1 GB, once of each kind: ${KINDS.join(", ")}. Times are their sum.` };
}

/** Runs the command into a reader, which must get every byte that was printed. */
async function piped(project, ...command) {
  const result = await project.limited(
    "sh",
    "-c",
    'hash=$1; shift; "$@" | "$0" -e "$hash"',
    process.execPath,
    HASH,
    ...command,
  );
  assert.equal(result.stdout.trim(), /^sha256 (\w+)$/m.exec(result.stderr)[1]);
  return result;
}

export async function run(project, measure) {
  await measure(async () => {
    const ours = { ms: 0, cpu: 0, megabytes: 0 };
    const theirs = { ms: 0, cpu: 0 };
    for (const kind of KINDS) {
      const flood = [process.execPath, FLOOD, kind, "1000"];
      const bare = await piped(project, ...flood);
      const kept = await piped(project, process.execPath, "--require", here("../peak.cjs"), BIN, "run", "--", ...flood);
      for (const figure of ["ms", "cpu"]) {
        theirs[figure] += bare[figure];
        ours[figure] += kept[figure];
      }
      ours.megabytes = Math.max(ours.megabytes, (/^peak (\d+)$/m.exec(kept.stderr)[1] * 1024) / 1e6);
    }
    assert.equal((await project.json("evidence", "list")).evidence.length, KINDS.length);
    return { ours, theirs };
  });
}

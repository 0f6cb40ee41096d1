import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";
import { machines } from "../packages/cli/test/bundle-kit.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const source = readFileSync(join(ROOT, "action.yml"), "utf8");
const { steps } = load(source).runs;

test.skipIf(!process.env.CI && spawnSync("actionlint", ["-version"]).error)("actionlint accepts the Action", () => {
  const [, shown] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/guides/review-and-ci.md"), "utf8"));
  const inputs = { run: { type: "string" }, remote: { type: "string" } };
  const repo = tempRepo({
    "action.yml": source,
    ".github/workflows/shown.yml": shown.replace("OWNER/agentpack@COMMIT", "./"),
    // It reads the steps of workflows only.
    ".github/workflows/steps.yml": dump({
      on: { workflow_call: { inputs } },
      jobs: { steps: { "runs-on": "ubuntu-latest", steps } },
    }),
  });
  expect(spawnSync("actionlint", { cwd: repo.root, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

/** Runs the Action's steps as a runner does, in a shallow clone with a detached HEAD. */
function job(remote, run) {
  const scratch = folder(tempDir());
  scratch.git("clone", "--depth=1", "--branch=keys", `file://${remote.root}`, "checkout");
  const checkout = folder(scratch.path("checkout"));
  checkout.git("switch", "--detach");
  const values = { "inputs.run": run, "inputs.remote": "origin", "github.head_ref || github.ref_name": "keys" };
  const ends = steps.map((step) => {
    const given = Object.entries(step.env ?? {}).map(([name, text]) => [name, values[text.slice(4, -3)]]);
    const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: scratch.path("summary.md") };
    const env = cleanEnv({ ...runner, ...Object.fromEntries(given) });
    return spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd: checkout.root, env, encoding: "utf8" });
  });
  return { ...ends.at(-1), summary: scratch.read("summary.md"), checkout };
}

test("the Action reports on the branch's closed task, and passes only on its own full run", () => {
  const files = { "pay.test.mjs": "import { test } from 'node:test';\ntest('charges once', () => {});\n" };
  const { clones, remote } = machines(1, files);
  const [author] = clones;
  author.git("switch", "-c", "keys");
  author.ok("task", "start", "Fix billing", "--objective", "Charge each order once", "--next", "Add the key");
  author.write({ "keys.js": "1\n" });
  author.ok("record", "decision", "Key on order_id", "--reason", "2 * retries -> 1 charge");
  author.ok("run", "--family", "test", "--", "sh", "-c", "[ -z $GITHUB_ACTION_PATH ] || >ran");
  author.commit();
  author.git("push", "origin", "keys");
  author.ok("task", "close");
  author.ok("sync", "origin");

  const passed = job(remote, "\nnode --test\n");
  expect(passed.status, passed.stderr).toBe(0);
  for (const text of ["Charge each order once", "**Verdict:** passed", "`keys.js`", "2 * retries -> 1 charge"])
    expect(passed.summary).toContain(text);
  expect(passed.summary).not.toMatch(/Add the key|\\/);
  expect(passed.checkout.git("status", "--porcelain")).toBe("");

  const nothing = job(remote, "true");
  expect([nothing.status, nothing.stderr]).toEqual([1, expect.stringMatching(/Not verified: .*imported/)]);
  expect(nothing.summary).toContain("**Verdict:** not verified");
});

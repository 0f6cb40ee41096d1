import { execFileSync, spawn, spawnSync } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";

export const PIPELINE = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
const STAND_IN = fileURLToPath(new URL("stand-in.cjs", import.meta.url));

export const REQUEST = "Charge each order once";
export const TEST_COMMAND = "node --test";
export const BUG = { "src/charge.js": "exports.charges = 2;\n" };
export const FIX = { "src/charge.js": "exports.charges = 1;\n" };
export const TESTS = {
  "test/charge.test.js": `require("node:test")("charges once", () => require("node:assert").equal(require("../src/charge.js").charges, 1));\n`,
};
export const PLAN = { goal: REQUEST, files: ["src/charge.js"], steps: ["Fix the count"], validation: ["One charge"] };

/** A model that does each stage well. A list gives a stage's turns in order, and repeats its last. */
const GOOD = {
  triage: { json: { size: "large", reason: "It needs a test." } },
  research: { say: "The count is wrong.", json: { sources: [{ path: "src/charge.js", summary: "Holds the count" }] } },
  plan: { json: PLAN },
  "write-tests": { write: TESTS, say: "Added a test." },
  critique: { json: { approved: true, reason: "It fails for the right reason." } },
  code: { write: FIX, say: "Set the count to one." },
  review: { json: { approved: true, reason: "One charge is made." } },
  quick: { write: FIX, say: "Set the count to one." },
  ask: { say: "It charges twice." },
};

/** A repository with a bug, and a PATH that holds only node, npm, git, a shell and stand-ins for two agents. */
export function shop(script = {}, files = {}, startIn = ".") {
  const repo = tempRepo({ ...BUG, ...files });
  const stage = folder(tempDir());
  const play = (turns) => stage.write({ "script.json": JSON.stringify({ ...GOOD, ...turns }) });
  play(script);
  for (const agent of ["claude", "codex"]) {
    stage.write({ [`bin/${agent}`]: `#!/bin/sh\nexec node "${STAND_IN}" "${stage.root}" ${agent} "$@"\n` });
    chmodSync(stage.path("bin", agent), 0o755);
  }
  symlinkSync(process.execPath, stage.path("bin/node"));
  for (const name of ["git", "sh", "npm"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), stage.path("bin", name));
  }
  const env = cleanEnv({ PATH: stage.path("bin"), HOME: stage.path("home") });
  const calls = () =>
    existsSync(stage.path("calls.jsonl"))
      ? stage
          .read("calls.jsonl")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];

  function pipeline(...args) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [PIPELINE, ...args], {
      cwd: repo.path(startIn),
      env,
      encoding: "utf8",
    });
    return { code: status, stdout, stderr };
  }
  return {
    ...repo,
    env,
    play,
    calls,
    pipeline,
    /** Runs to the end under `--json`. `last` is the result or the error. */
    run(...args) {
      const { code, stdout } = pipeline("--json", ...args);
      const events = stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const stages = events.filter(({ type }) => type === "stage-start").map(({ stage }) => stage);
      return { code, events, stages, last: events.at(-1), task: events.find(({ type }) => type === "task")?.task };
    },
    startPipeline(...args) {
      const child = spawn(process.execPath, [PIPELINE, ...args], { cwd: repo.root, env });
      onTestFinished(() => void child.kill("SIGKILL"));
      return child;
    },
    /** Waits for a turn with `hang`, and gives its process id. */
    async hanging() {
      const pid = () => (existsSync(stage.path("hanging")) ? Number(stage.read("hanging")) : 0);
      await expect.poll(pid, { timeout: 100_000 }).toBeGreaterThan(0);
      return pid();
    },
  };
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

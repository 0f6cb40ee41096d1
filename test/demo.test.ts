import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cleanEnv, folder, tempDir } from "#kit";

const DEMO = fileURLToPath(new URL("../scripts/demo/main.mjs", import.meta.url));

function demo(...nodeFlags) {
  const temp = tempDir();
  const env = cleanEnv({ TMPDIR: temp, TEMP: temp });
  const result = spawnSync(process.execPath, [...nodeFlags, DEMO, "--no-build"], { env, encoding: "utf8" });
  return { ...result, leftBehind: readdirSync(temp) };
}

test("the demo hands a bug fix to a second process, which sees what went stale", () => {
  const { status, stdout, stderr, leftBehind } = demo();
  expect(status, stdout + stderr).toBe(0);
  expect(leftBehind).toEqual([]);

  const [narration, ...steps] = stdout.split(/^\$ agentpack /m);
  expect(narration.trim()).toBe("");
  expect(steps.map((step) => step.split(/\s/)[0]).join(" ")).toBe(
    "init task source source source run run record run record checkpoint status diff status mcp",
  );

  const [failing, wrongFix, passing] = steps.filter((step) => step.startsWith("run "));
  expect(failing).toContain("src/*.js should match src/a.js");
  expect(wrongFix).toContain("!*.js should reject src/a.js");
  expect(wrongFix).not.toContain("should match");
  expect(passing).not.toContain("should");

  const resume = steps.at(-1);
  expect(resume).toContain("Breaks negation");
  expect(resume).toMatch(/passed, stale: .*lib\/picomatch\.js/);
  expect(resume).toMatch(/lib\/utils\.js:\d+-\d+ \(unchanged\)/);
  expect(resume).toMatch(/Budget 4000, about \d+ tokens/);
});

test("the demo fails, and still cleans up, when a step goes wrong", () => {
  const scripts = folder(tempDir());
  // Another writer damages the pack just after the demo has made it.
  scripts.write({
    "damage.mjs": `import { readdirSync, writeFileSync } from "node:fs";
      import { tmpdir } from "node:os";
      import { join } from "node:path";
      const write = process.stdout.write.bind(process.stdout);
      process.stdout.write = (text) => {
        if (text.includes("$ agentpack task start"))
          writeFileSync(join(tmpdir(), readdirSync(tmpdir())[0], "picomatch/.agentpack/config.json"), "{");
        return write(text);
      };`,
  });
  const { status, stdout, stderr, leftBehind } = demo("--import", pathToFileURL(scripts.path("damage.mjs")).href);
  expect(status).toBe(1);
  expect(stderr).toContain("The demo failed: agentpack task should exit with 0");
  expect(stdout).not.toContain("$ agentpack source");
  expect(leftBehind).toEqual([]);
});

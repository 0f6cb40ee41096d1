import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, folder, openPack, tempDir } from "#kit";

const MAIN = fileURLToPath(new URL("main.mjs", import.meta.url));

test("a graph killed in the builder is finished by a new process, from the passport alone", async () => {
  const repo = folder(join(tempDir(), "shop"));
  const first = spawn(process.execPath, [MAIN, repo.root, "--step"], { env: cleanEnv(), stdio: ["pipe", "pipe", 2] });
  onTestFinished(() => void first.kill("SIGKILL"));
  const exit = once(first, "exit");
  for await (const turn of createInterface({ input: first.stdout })) {
    if (turn === "builder: write_file") first.kill("SIGKILL");
    else first.stdin.write("\n");
  }
  expect(await exit).toEqual([null, "SIGKILL"]);
  const pack = await openPack(repo);
  const { passport } = await pack.passport();
  expect(passport.roles).toMatchObject({ scout: { status: "done" }, builder: { status: "active" } });

  const output = execFileSync(process.execPath, [MAIN, repo.root], { env: cleanEnv(), encoding: "utf8" });

  expect(output.split("\n\n")[0].split("\n")).toEqual([
    "builder: write_file",
    "builder: An empty cart now totals zero",
    "reviewer: agentpack_run",
    "reviewer: agentpack_verify_task",
    "reviewer: Ran the tests on the fix",
  ]);
  const { events } = await pack.replay({ types: ["source", "note", "decision", "evidence"], limit: 0 });
  expect(events.map(({ role, type }) => `${role} ${type}`)).toEqual([
    "scout source",
    "scout note",
    "builder decision",
    "reviewer evidence",
  ]);
  expect((await pack.listTasks()).tasks).toHaveLength(1);
  expect((await pack.passport()).passport.verification.status).toBe("passed");
  expect((await pack.listEvidence()).evidence).toMatchObject([{ exitCode: 0, freshness: "fresh" }]);
  const resume = repo.ok("resume");
  for (const text of [passport.id, "Start the sum at zero", "Ran the tests on the fix"]) expect(resume).toContain(text);
});

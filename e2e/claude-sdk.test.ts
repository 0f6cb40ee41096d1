import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { folder } from "#kit";
import { claude } from "./clients/claude.ts";
import { PINNED } from "./launch.ts";
import { machine } from "./machine.ts";
import { installedProject, OBJECTIVE } from "./project.ts";

test("the manual's recipe for the Claude Agent SDK gets the handoff, and leaves the request and the check", async () => {
  const page = readFileSync(new URL("../docs/agent-sdks.md", import.meta.url), "utf8");
  const repo = installedProject(claude);
  const { env, requests } = await machine(repo, [claude], [claude.shell("npm test"), { text: "It still fails." }]);
  folder(repo.home).write({ "claude.mjs": /title="claude.mjs"\n(.*?)```/s.exec(page)[1] });
  symlinkSync(dirname(PINNED), join(repo.home, "node_modules"));

  const args = [join(repo.home, "claude.mjs"), "Find the double charge"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: repo.root, env });
  expect(stdout).toBe("It still fails.\n");
  expect(requests[0]).toContain(OBJECTIVE);
  expect(repo.ok("resume")).toMatch(/`npm test` failed \(exit 3\), fresh.*Find the double charge.*It still fails/s);
});

import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";
import { chatIn } from "./hook-kit.ts";

const broken = (repo) => repo.json("status").findings.find(({ code }) => code === "install-broken")?.message;

function pull(repo, files) {
  const mate = folder(join(tempDir(), "mate"));
  repo.git("clone", ".", mate.root);
  mate.write(files);
  mate.commit();
  repo.git("pull", mate.root, "main");
}

test.each([
  ["a repository", tempRepo],
  ["a plain folder", () => folder(tempDir())],
])("hooks survive a move of %s, and status asks to mend the servers", (_, make) => {
  const before = make();
  before.ok("install", "claude", "codex", "--write");
  before.ok("task", "start", "Fix the charge");
  const repo = folder(join(tempDir(), "Ann's new place"));
  renameSync(before.root, repo.root);
  for (const [file, cwd, env] of [
    [".claude/settings.local.json", tempDir(), { CLAUDE_PROJECT_DIR: repo.root }],
    [".codex/hooks.json", repo.root, {}],
  ] as const) {
    const line = JSON.parse(repo.read(file)).hooks.SessionStart[0].hooks[0].command;
    const input = JSON.stringify({
      hook_event_name: "SessionStart",
      source: "startup",
      session_id: file,
      cwd: repo.root,
    });
    const { stdout } = spawnSync("/bin/sh", ["-c", line], { cwd, env: cleanEnv(env), input, encoding: "utf8" });
    expect(stdout).toContain("Fix the charge");
  }
  expect(broken(repo)).toContain("has moved");
  repo.cli(["doctor", "--fix"]);
  expect(broken(repo)).toBeUndefined();
});

test("status and resume name what git clean deleted or a pull replaced, and not a file that was only edited", () => {
  const repo = tempRepo();
  repo.ok("install", "claude", "opencode", "git", "--write");
  repo.write({ ".mcp.json": repo.read(".mcp.json").replace('"mcpServers": {', '$&"db": {},') });
  expect(broken(repo)).toBeUndefined();
  repo.git("clean", "-xfd");
  expect(broken(repo)).toContain(".opencode/plugins/agentpack.js was deleted (hooks for opencode)");
  expect(repo.ok("resume")).toContain(".claude/settings.local.json was deleted (hooks for claude)");
  repo.cli(["doctor", "--fix"]);
  expect(broken(repo)).toBeUndefined();
  pull(repo, { ".mcp.json": '{"mcpServers":{}}' });
  expect(broken(repo)).toContain(".mcp.json was replaced (MCP server for claude)");
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\nlefthook run pre-commit\n" });
  expect(broken(repo)).toContain("hooks/pre-commit was replaced (hooks for git)");
});

test("a local install makes and hides no instruction file, and a chat hears the instructions as it starts", () => {
  const repo = tempRepo();
  repo.ok("install", "claude", "codex", "gemini", "cursor", "copilot", "--write");
  expect(repo.read(".git/info/exclude").replaceAll("SKILL.md", "")).not.toMatch(/\.mdc?$/m);
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(chatIn(repo, "a").starts()).toContain("record_dead_end");
  repo.ok("install", "claude", "--shared", "--write");
  expect(chatIn(repo, "b").starts()).not.toContain("record_dead_end");
});

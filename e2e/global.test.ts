import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, sample } from "#kit";
import type { Client } from "./clients/client.ts";
import { claude, codex, copilot, gemini, opencode } from "./clients/index.ts";
import { PINNED } from "./launch.ts";
import { FAILURE, type Project, project } from "./project.ts";

const REQUEST = "Make sure that no order is charged twice";
const DEAD_END = { text: "Retrying with a random delay", reason: "Both workers still read the old row" };

/** Runs the command as the user whose clients are the pinned ones. */
function agentpack(repo: Project, ...args: string[]) {
  folder(repo.home).write({ ".profile": "" });
  const env = { HOME: repo.home, PATH: `${PINNED}:/usr/bin:/bin` };
  const { code, stdout, stderr } = repo.cli(["--json", ...args], { env });
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

/** One client works, and the other is told of it in its first request. Nothing of ours comes into the worktree. */
async function expectHandoff(repo: Project, from: Client, to: Client, pack = ".git/.agentpack") {
  const before = repo.git("status", "--porcelain", "--ignored").split("\n");
  const steps = [from.create(repo.path("src/keys.js"), "exports.keyOf = (o) => o.id;"), from.shell("npm test")];
  await repo.chat(from, steps, { prompt: REQUEST });
  const [request = ""] = (await repo.chat(to, [], { prompt: "continue" })).requests;

  expect([REQUEST, "src/keys.js", "npm test", FAILURE].filter((fact) => !request.includes(fact))).toEqual([]);
  expect(request.split("Agentpack hands this chat on").length - 1).toBe(1);
  const now = repo.git("status", "--porcelain", "--ignored").split("\n");
  expect(now.filter((line) => !before.includes(line))).toEqual(["?? src/keys.js"]);
  expect(repo.json("evidence", "list").evidence).toMatchObject([{ command: "npm test", outcome: "failed" }]);
  expect(existsSync(repo.path(pack, "hook-errors.jsonl"))).toBe(false);
}

test("after one global install, Claude Code hands over to Codex in a repository that has never seen Agentpack", async () => {
  const repo = project();
  const { targets } = agentpack(repo, "install", "--global", "--write");
  expect(targets).toEqual(["claude", "codex", "gemini", "opencode", "copilot"]);
  await expectHandoff(repo, claude, codex);

  await repo.chat(claude, [{ tool: "mcp__agentpack__record_dead_end", input: DEAD_END }], {
    args: ["--allowedTools", "mcp__agentpack"],
  });
  const { requests } = await repo.chat(codex, [
    { namespace: "mcp__agentpack", tool: "recall", input: { query: "random delay" } },
  ]);
  expect(requests[1]).toContain(DEAD_END.reason);

  const heard = agentpack(repo, "doctor").hooks.filter(({ global, at }) => global && at);
  expect(heard.map(({ client }) => client)).toEqual(["claude", "codex"]);
});

test.for(
  sample("global", [
    { from: copilot, to: gemini },
    { from: gemini, to: opencode },
    { from: opencode, to: copilot },
  ]),
)("after a global install, $from.name hands over to $to.name", async ({ from, to }) => {
  const repo = project();
  agentpack(repo, "install", "--global", "--write");
  await expectHandoff(repo, from, to);
});

test("with a project install too, each event is handled once, also where Copilot runs Claude Code's hooks", async () => {
  const repo = project();
  agentpack(repo, "install", "--global", "--write");
  agentpack(repo, "install", "claude", "copilot", "--write");
  await expectHandoff(repo, copilot, claude, ".agentpack");
});

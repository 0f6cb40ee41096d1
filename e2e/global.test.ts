import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { FULL, folder, sample } from "#kit";
import type { Client } from "./clients/client.ts";
import { claude, codex, copilot, gemini, opencode } from "./clients/index.ts";
import { PINNED } from "./launch.ts";
import { machine } from "./machine.ts";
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
  expect(targets).toEqual(expect.arrayContaining(["claude", "codex", "gemini", "opencode", "copilot"]));
  await expectHandoff(repo, claude, codex);

  await repo.chat(claude, [{ tool: "mcp__agentpack__record_dead_end", input: DEAD_END }], {
    args: ["--allowedTools", "mcp__agentpack"],
  });
  const { requests } = await repo.chat(codex, [
    { namespace: "mcp__agentpack", tool: "recall", input: { query: "random delay" } },
  ]);
  expect(requests[1]?.split(DEAD_END.reason).length).toBeGreaterThan(requests[0]?.split(DEAD_END.reason).length ?? 0);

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

const PLUGINS = fileURLToPath(new URL("../packages/cli/release/plugins", import.meta.url));
const FROM_MARKET = (verb: string) => [
  ["plugin", "marketplace", "add", PLUGINS],
  ["plugin", verb, "agentpack@agentpack"],
];
const ADD: Record<string, string[][]> = {
  claude: [["plugin", "validate", PLUGINS], ["plugin", "validate", join(PLUGINS, "claude")], ...FROM_MARKET("install")],
  codex: FROM_MARKET("add").map((args) => ["--enable", "plugins", ...args]),
  copilot: FROM_MARKET("install"),
  gemini: [
    ["extensions", "validate", join(PLUGINS, "gemini")],
    ["extensions", "install", join(PLUGINS, "gemini"), "--consent"],
  ],
};

/** Installs each client's plugin with that client's own commands. */
async function withPlugins(...clients: Client[]): Promise<Project> {
  const repo = project();
  const { env } = await machine(repo, clients, []);
  for (const { name } of clients) {
    // Gemini asks whether to trust the extension's folder.
    for (const args of ADD[name] ?? [])
      execFileSync(join(PINNED, name), args, { cwd: repo.home, env, input: "y\n", stdio: "pipe" });
  }
  return repo;
}

const codexWithPlugins: Client = {
  ...codex,
  setUp: (place) => ({ ...codex.setUp(place), args: [...codex.setUp(place).args, "--enable", "plugins"] }),
};

test("through their plugins alone, Claude Code hands over to Codex, and both reach the server", async () => {
  const repo = await withPlugins(claude, codex);
  await expectHandoff(repo, claude, codexWithPlugins);

  const server = "mcp__plugin_agentpack_agentpack";
  await repo.chat(claude, [{ tool: `${server}__record_dead_end`, input: DEAD_END }], {
    args: ["--allowedTools", server],
  });
  const { requests } = await repo.chat(codexWithPlugins, [
    { namespace: "mcp__agentpack", tool: "recall", input: { query: "random delay" } },
  ]);
  expect(requests[1]?.split(DEAD_END.reason).length).toBeGreaterThan(requests[0]?.split(DEAD_END.reason).length ?? 0);
});

test.runIf(FULL)(
  "through their plugins alone, Copilot hands over to Gemini CLI, and both reach the server",
  async () => {
    const repo = await withPlugins(copilot, gemini);
    await expectHandoff(repo, copilot, gemini);

    await repo.chat(copilot, [{ tool: "agentpack-record_dead_end", input: DEAD_END }]);
    await repo.chat(gemini, [{ tool: "mcp_agentpack_note", input: { text: "Written in Gemini" } }]);
    expect(repo.ok("search", "random")).toContain(DEAD_END.text);
    expect(repo.ok("search", "Gemini")).toContain("Written in Gemini");
  },
);

test("Copilot loads a project's server, and is told of earlier work at a prompt and before an edit", async () => {
  const repo = project();
  repo.ok("install", "copilot", "--write");
  await repo.chat(
    copilot,
    [{ tool: "agentpack-shop-record_dead_end", input: { ...DEAD_END, files: ["src/late.js"] } }],
    { prompt: REQUEST },
  );
  expect(repo.ok("search", "random")).toContain(DEAD_END.text);
  expect((await repo.chat(copilot, [], { prompt: "continue" })).requests[0]).toContain(REQUEST);

  repo.ok("task", "start", "Fix billing", "--write-scope", "src");
  const { requests } = await repo.chat(copilot, [copilot.create(repo.path("notes.txt"), "x")]);
  expect(requests.map((request) => request.includes("Outside the write scope"))).toEqual([false, true]);
  // Copilot runs the hooks of the first prompt and of the chat's start at once.
  expect(requests[0]?.split("# Task: Fix billing").length).toBe(2);
});

import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { sample } from "#kit";
import type { Client } from "./clients/client.ts";
import { CLIENTS, claude, codex, gemini, opencode } from "./clients/index.ts";
import type { Step } from "./model/replies.ts";
import { SUMMARY } from "./model/server.ts";
import { FAILURE, type Project, project } from "./project.ts";

// After `install`, no agent here runs an Agentpack command or calls one of its tools.

const REQUEST = "Make sure that no order is charged twice";
const CORRECTION = "No, leave the ledger table alone and use an idempotency key";
const PROPOSAL = "I would add a unique index to the ledger table.";
const REMARK = "The key is not stored yet, so I will backfill it";
const BACKFILL = "node scripts/backfill.js";
const FACTS = [REQUEST, CORRECTION, "src/keys.js", "npm test", FAILURE];
const PAIRS = [
  { from: claude, to: codex },
  { from: codex, to: claude },
];

function installed(...clients: Client[]): Project {
  const repo = project();
  repo.write({
    ".gitignore": "backfilling\n",
    // Shows that it has begun, and is still at work when its client is killed.
    "scripts/backfill.js":
      'setTimeout(() => require("fs").writeFileSync("backfilling", ""), 1000); setTimeout(() => {}, 4000);\n',
  });
  repo.commit("Add the backfill");
  repo.ok("install", ...clients.map(({ name }) => name), "--write");
  return repo;
}

/** A request, a correction, an edit and a failing test, in one chat. Then come the `last` steps. */
async function work(repo: Project, client: Client, last: Step[], options: { args?: string[]; killAt?: string } = {}) {
  await repo.chat(client, [{ text: PROPOSAL }], { prompt: REQUEST });
  const steps = [
    client.create(repo.path("src/keys.js"), "exports.keyOf = (order) => order.id;"),
    client.shell("npm test"),
  ];
  const args = [...client.again, ...(options.args ?? [])];
  return repo.chat(client, [...steps, ...last], { ...options, prompt: CORRECTION, args });
}

/** The first request that a new chat makes to its model. */
const firstRequest = async (repo: Project, client: Client, prompt = "continue") =>
  (await repo.chat(client, [], { prompt })).requests[0] ?? "";

/** Says which are missing, where a failed `toContain` would print a whole request. */
const missing = (request: string | undefined, facts: string[]) => facts.filter((fact) => !request?.includes(fact));

test.for(PAIRS)("$to.name goes on where $from.name was killed in mid-turn", async ({ from, to }) => {
  const repo = installed(from, to);
  await work(repo, from, [{ ...from.shell(BACKFILL), text: REMARK }], { killAt: repo.path("backfilling") });

  const request = await firstRequest(repo, to);
  expect(missing(request, [...FACTS, REMARK, BACKFILL])).toEqual([]);
  // Hooks and the transcript both saw these.
  expect(request.split(PROPOSAL).length - 1).toBe(1);
  expect(repo.json("evidence", "list").evidence).toMatchObject([{ command: "npm test", outcome: "failed" }]);
  expect(existsSync(repo.path(".agentpack/hook-errors.jsonl"))).toBe(false);
});

test.for(PAIRS)("$to.name goes on where $from.name hit its rate limit", async ({ from, to }) => {
  const repo = installed(from, to);
  await work(repo, from, [{ ...from.shell("node --check src/keys.js"), text: REMARK }, { limit: true }]);

  expect(missing(await firstRequest(repo, to), [...FACTS, REMARK, "rate limit"])).toEqual([]);
});

test.for([
  { from: claude, to: codex, args: ["--autocompact", "100000"] },
  { from: codex, to: claude, args: [] },
])("$from.name is told its work after a compaction, and so is $to.name", async ({ from, to, args }) => {
  const repo = installed(from, to);
  const fill = { ...from.shell("echo filled"), text: REMARK, tokens: 150_000 };
  // Claude Code asks for its summary with its tools on, so that takes a step or two.
  const { requests } = await work(repo, from, [fill, { text: SUMMARY }], { args });

  expect(missing(requests.at(-1), [...FACTS, SUMMARY])).toEqual([]);
  expect(missing(await firstRequest(repo, to), FACTS)).toEqual([]);
});

test.for(
  sample("kill", [
    { from: gemini, to: opencode },
    { from: opencode, to: gemini },
  ]),
)("$to.name goes on where $from.name was killed", async ({ from, to }) => {
  const repo = installed(from, to);
  await work(repo, from, [{ ...from.shell("node --check src/keys.js"), text: REMARK }, { kill: true }]);

  const request = await firstRequest(repo, to);
  expect(missing(request, [...FACTS, REMARK])).toEqual([]);
  expect(request.split(PROPOSAL).length - 1).toBe(1);
  const tests = repo
    .json("evidence", "list")
    .evidence.filter(({ command }: { command: string }) => command === "npm test");
  expect(tests).toHaveLength(1);
});

test.for(sample("committed work", CLIENTS))(
  "$name hears of committed work only when its prompt asks to go on",
  async (client) => {
    const repo = installed(client);
    await repo.chat(client, [client.create(repo.path("src/keys.js"), "// keys"), { text: REMARK }], {
      prompt: REQUEST,
    });
    repo.commit("Add the keys");

    expect(missing(await firstRequest(repo, client, "continue"), [REQUEST, REMARK])).toEqual([]);
    expect((await firstRequest(repo, client, "Explain how the logging is set up")).includes(REMARK)).toBe(false);
  },
);

test.for(
  sample(
    "subagent",
    CLIENTS.filter(({ delegate }) => delegate),
  ),
)("a subagent of $name is told the rule and the dead end", async (client) => {
  const repo = installed(client);
  repo.ok("record", "dead-end", "Retrying with a random delay", "--reason", "Both workers read the old row");
  const job = "List the callers of charge";
  // Codex runs a subagent beside its parent, so the two take these steps in either order.
  const steps = [client.delegate?.(job) ?? {}, client.shell("sleep 2"), client.shell("sleep 2")];
  const { requests } = await repo.chat(client, steps, { prompt: `${REQUEST}. Never touch the ledger table.` });

  const subagents = requests.find(
    (request) => request.includes(job) && !/"(?:tool_use|function_call|tool_calls)"/.test(request),
  );
  expect(missing(subagents, ["Never touch the ledger table", "Retrying with a random delay"])).toEqual([]);
  expect(repo.ok("resume")).not.toContain(job);
});

test("a fork of a Claude Code chat works on its parent's task", async () => {
  const repo = installed(claude);
  await repo.chat(claude, [claude.create(repo.path("src/keys.js"), "// keys")], { prompt: REQUEST });
  const args = [...claude.again, "--fork-session"];
  await repo.chat(claude, [claude.create(repo.path("src/refund.js"), "// refunds")], { prompt: CORRECTION, args });

  expect(repo.json("task", "list").tasks).toHaveLength(1);
});

test.for(sample("off", CLIENTS))("$name keeps and is told nothing under AGENTPACK_OFF", async (client) => {
  const repo = installed(client);
  const steps = [client.create(repo.path("src/keys.js"), "// keys"), client.shell("npm test")];
  await repo.chat(client, steps, { prompt: REQUEST, env: { AGENTPACK_OFF: "1" } });

  expect(repo.json("evidence", "list").evidence).toEqual([]);
  expect(repo.ok("resume")).not.toContain(REQUEST);
});

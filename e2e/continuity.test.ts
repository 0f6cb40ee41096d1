import { expect, test } from "vitest";
import { BIN, sample } from "#kit";
import { claude, codex } from "./clients/index.ts";
import { SUMMARY } from "./model/server.ts";
import { installedProject, OBJECTIVE } from "./project.ts";

test("a dead end recorded in Claude Code arrives in Codex's first request", async () => {
  const repo = installedProject(claude, codex);
  const input = { text: "Retrying with a random delay", reason: "Both workers still read the old row" };
  await repo.chat(claude, [{ tool: "mcp__agentpack-shop__record_dead_end", input }], {
    args: ["--allowedTools", "mcp__agentpack-shop"],
  });
  const { requests } = await repo.chat(codex);

  expect(requests[0]).toContain(input.text);
  expect(requests[0]).toContain(input.reason);
});

test.for(
  sample("compaction", [
    { client: claude, name: claude.name, args: ["--autocompact", "100000"] },
    { client: codex, name: codex.name, args: [] },
  ]),
)("the resume returns to $name after a compaction", async ({ client, args }) => {
  const repo = installedProject(client);
  // Recorded during the chat and out of the model's sight, so that only a new resume can bring it.
  const decision = "Keep one idempotency key for each order";
  repo.write({ "decide.sh": `node "${BIN}" record decision "${decision}" >/dev/null\n` });
  const steps = [
    client.create(repo.path("src/refund.js"), "// refunds"),
    client.shell("sh decide.sh"),
    { ...client.shell("echo filled"), tokens: 150_000 },
    { text: SUMMARY },
  ];
  const { requests } = await repo.chat(client, steps, { args });

  expect(requests[2]).not.toContain(decision);
  const after = requests.at(-1);
  expect(after).toContain(SUMMARY);
  expect(after).toContain(OBJECTIVE);
  expect(after).toContain(decision);
  expect(after).toContain("src/refund.js");
});

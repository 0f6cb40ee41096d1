import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN } from "#kit";
import { codex } from "./clients/index.ts";
import { OBJECTIVE, project } from "./project.ts";

test("sandboxed Codex in a linked worktree loses no record", async () => {
  const repo = project();
  const linked = repo.worktree("refunds");
  repo.ok("install", "codex", "--write");
  linked.ok("task", "start", "Fix billing", "--objective", OBJECTIVE);
  const texts = ["Decided in the shell", "Noted through the server", "Given up in the shell"];

  const steps = [
    codex.shell(`touch "${repo.path(".agentpack/probe")}" probe`),
    codex.shell(`node "${BIN}" record decision "${texts[0]}"`),
    { namespace: "mcp__agentpack_shop", tool: "note", input: { text: texts[1] } },
    codex.shell("npm test"),
    codex.shell(`node "${BIN}" record dead-end "${texts[2]}"`),
  ];
  const { requests } = await repo.chat(codex, steps, { cwd: linked.root });

  // The sandbox is real: the shell can write in its worktree, and not in the pack.
  expect([linked.path("probe"), repo.path(".agentpack/probe")].map(existsSync)).toEqual([true, false]);
  expect(requests[0]).toContain(OBJECTIVE);
  const next = await repo.chat(codex, [], { cwd: linked.root });
  for (const text of texts) expect(next.requests[0]).toContain(text);
  expect(linked.json("evidence", "list").evidence).toMatchObject([{ command: "npm test", outcome: "failed" }]);

  repo.git("worktree", "remove", "--force", linked.root);
  const kept = repo.json("replay", "--all", "--limit", "0").events.map((event: { text?: string }) => event.text);
  expect(kept.filter((text: string) => texts.includes(text)).sort()).toEqual(texts.toSorted());
});

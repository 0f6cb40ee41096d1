import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { filesOf, freshClone, shelvesOf } from "../packages/cli/test/sync-kit.ts";
import type { Client } from "./clients/client.ts";
import { claude, codex } from "./clients/index.ts";
import { machine } from "./machine.ts";
import { project } from "./project.ts";

const REQUEST = "Make sure that no order is charged twice";
const REMARK = "The key is not stored yet, so I will backfill it";

/** What a user with a HOME of their own gets from `agentpack continue <client>`. */
async function firstRequest(repo: ReturnType<typeof folder>, client: Client, ...flags: string[]): Promise<string> {
  const { env, requests } = await machine({ root: repo.root, home: tempDir() }, [client], []);
  const child = repo.start(["continue", client.name, ...flags], { env, stdio: ["ignore", "ignore", "pipe"] });
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect(code, said).toBe(0);
  return requests[0] ?? "";
}

test("Codex goes on in another clone where Claude Code was killed, after one command", async () => {
  const first = project();
  const remote = folder(join(tempDir(), "remote.git"));
  first.git("clone", "--bare", ".", remote.root);
  first.git("remote", "add", "origin", remote.root);
  first.git("fetch");
  first.ok("install", "claude", "--write");
  first.ok("config", "set", "sync.remote", "origin");
  const steps = [
    claude.shell("git switch -c keys"),
    claude.create(first.path("src/keys.js"), "exports.keyOf = (order) => order.id;"),
    claude.shell(
      "git add src/keys.js && git -c user.name=test -c user.email=test@example.invalid commit -m 'Add keys'",
    ),
    { ...claude.create(first.path("src/backfill.js"), "// half done"), text: REMARK },
    claude.shell("echo 'exports.charges = 1;' > src/charge.js"),
    { kill: true },
  ];
  await first.chat(claude, steps, { prompt: REQUEST });
  const sent = () => existsSync(first.path(".git/agentpack/sync/outcome.json")) && shelvesOf(remote).length;
  await expect.poll(sent, { timeout: 60_000, interval: 500 }).toBe(1);

  const second = freshClone(remote);
  const request = await firstRequest(second, codex, "--write");
  const facts = [REQUEST, REMARK, "OPEN", "from another machine", "src/backfill.js", "src/charge.js"];
  expect(facts.filter((fact) => !request.includes(fact))).toEqual([]);
  expect(second.git("log", "-1", "--format=%s")).toBe("Add keys");
  expect(filesOf(second)).toEqual(filesOf(first));
  // The second clone has no setting of its own.
  expect(shelvesOf(remote)).toHaveLength(1);

  // The files are right, so no --write. With hooks the handoff is given once, and is not kept as a request.
  second.ok("install", "claude", "--write");
  expect((await firstRequest(second, claude)).split(REMARK)).toHaveLength(2);
  expect(second.json("status").hooks).toMatchObject([{ client: "claude" }]);
  expect(second.ok("resume", "--preset", "deep")).not.toContain("record of the work");
});

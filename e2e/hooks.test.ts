import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { sample } from "#kit";
import { CLIENTS } from "./clients/index.ts";
import { FAILURE, installedProject, OBJECTIVE } from "./project.ts";

test.for(CLIENTS)("$name has the resume in its first request, and a failing test captured", async (client) => {
  const repo = installedProject(client);
  const { requests } = await repo.chat(client, [client.shell("npm test")]);

  expect(requests[0]).toContain(OBJECTIVE);
  const { evidence } = repo.json("evidence", "list");
  expect(evidence).toMatchObject([
    { command: "npm test", family: "test", outcome: "failed", exitCode: 3, origin: "hook" },
  ]);
  expect(repo.ok("show", evidence[0].id)).toContain(FAILURE);
  const next = await repo.chat(client);
  expect(next.requests[0]).toContain(evidence[0].id);
});

test.for(sample("gate", CLIENTS))(
  "$name is denied an edit outside the write scope, and is told why",
  async (client) => {
    const repo = installedProject(client);
    const config = JSON.parse(repo.read(".agentpack/config.json"));
    repo.write({ ".agentpack/config.json": JSON.stringify({ ...config, gateMode: "block" }) });
    const [finding] = repo.json("task", "gate", "--file", "deploy.txt").findings;
    const { requests } = await repo.chat(client, [
      client.create(repo.path("src/refund.js"), "// inside"),
      client.create(repo.path("deploy.txt"), "outside"),
    ]);

    expect(repo.read("src/refund.js")).toBe("// inside\n");
    expect(existsSync(repo.path("deploy.txt"))).toBe(false);
    expect(requests[2]).toContain(finding.message);
  },
);

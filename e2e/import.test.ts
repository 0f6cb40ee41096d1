import { expect, test } from "vitest";
import { sample } from "#kit";
import { claude, codex } from "./clients/index.ts";
import { project } from "./project.ts";

test.for(sample("import", [claude, codex]))(
  "import --latest recovers a chat that $name had without Agentpack",
  async (client) => {
    const repo = project();
    const [prompt, message] = ["Find out why orders are charged twice", "The retry loop is the likely cause"];
    await repo.chat(client, [], { prompt: "An older chat about logging" });
    const steps = [
      client.create(repo.path("src/refund.js"), "// refunds"),
      client.shell("npm test"),
      { text: message },
    ];
    await repo.chat(client, steps, { prompt });
    // Committed, so that the resume cannot learn of the edit from git.
    repo.commit();
    repo.ok("init");
    const importLatest = () => repo.cli(["import", "--from", client.name, "--latest"], { env: { HOME: repo.home } });

    expect(importLatest()).toMatchObject({ code: 0 });
    const resume = repo.ok("resume");
    for (const text of [prompt, "src/refund.js", message]) expect(resume).toContain(text);
    expect(resume).not.toContain("An older chat");

    expect(importLatest()).toMatchObject({ code: 0 });
    expect(repo.json("evidence", "list").evidence).toMatchObject([
      { command: "npm test", outcome: "failed", exitCode: 3, origin: "transcript" },
    ]);
  },
);

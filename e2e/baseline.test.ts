import { expect, test } from "vitest";
import { sample } from "#kit";
import { CLIENTS } from "./clients/index.ts";
import { FAILURE, project } from "./project.ts";

// When this fails too, the fault is in the client or the scripted model, and not in Agentpack.
test.for(sample("baseline", CLIENTS))("$name edits, runs a command and answers without Agentpack", async (client) => {
  const repo = project();
  const steps = [client.create(repo.path("notes.txt"), "hello"), client.shell("npm test"), { text: "All over now." }];
  const { requests, output } = await repo.chat(client, steps, { prompt: "Look at the billing code." });

  expect(requests[0]).toContain("Look at the billing code.");
  expect(repo.read("notes.txt")).toBe("hello\n");
  expect(requests[2]).toContain(FAILURE);
  expect(output).toContain("All over now.");
});

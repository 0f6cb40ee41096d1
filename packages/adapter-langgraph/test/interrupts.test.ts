import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { cleanEnv, tempDir } from "#kit";
import { passportNode } from "../src/index.ts";
import { BASELINE, chain, fan, project, SAVERS, thread } from "./kit.ts";

const asking = (pack, ...questions) =>
  passportNode({ pack, role: "reviewer" }, async (_, { pack, passport }) => {
    await pack.note({ text: `Asking ${questions}` });
    return { log: [...questions.map((question) => interrupt(question)), passport.status] };
  });

const answer = (resume) => new Command({ resume });

describe.each(SAVERS)("with %s", (_, saver) => {
  test("each interrupt blocks the task, and each answer unblocks it", async () => {
    const { pack, passport, notes, moves, checkpoints } = await project();
    const graph = chain({ ask: asking(pack, "Ship it?", { confirm: "Today?" }) }, { checkpointer: saver() });

    await graph.invoke({}, thread());
    expect(await passport()).toMatchObject({ status: "blocked", blockedReason: expect.stringContaining("Ship it?") });
    await graph.invoke(answer("yes"), thread());
    expect((await passport()).blockedReason).toContain('{"confirm":"Today?"}');
    const { log } = await graph.invoke(answer("no"), thread());

    expect(log).toEqual(["yes", "no", "active"]);
    expect(await moves()).toEqual(["blocked", "open", "blocked", "open"]);
    expect(await notes()).toEqual([expect.stringMatching(/^Asking/)]);
    expect(await checkpoints()).toEqual([BASELINE, "After ask"]);
  });

  test("parallel interrupts keep the task blocked until the last is answered", async () => {
    const { pack, passport, notes } = await project();
    const graph = fan({ a: asking(pack, "Left?"), b: asking(pack, "Right?") }, saver());
    const { __interrupt__: open } = await graph.invoke({}, thread());
    const idOf = (question) => open.find(({ value }) => value === question).id;
    expect((await passport()).blockedReason.split("\n")).toHaveLength(2);

    await graph.invoke(answer({ [idOf("Left?")]: "yes" }), thread());
    expect((await passport()).blockedReason.split("\n")).toEqual([expect.stringContaining(idOf("Right?"))]);
    await graph.invoke(answer({ [idOf("Right?")]: "yes" }), thread());
    expect((await passport()).status).toBe("active");
    expect(await notes()).toHaveLength(2);
  });

  test("an interrupt in a subgraph blocks and unblocks too", async () => {
    const { pack, passport, notes } = await project();
    const inner = chain({ ask: asking(pack, "Ship it?") });
    const graph = chain({ outer: passportNode({ pack }, () => inner.invoke({})) }, { checkpointer: saver() });
    await graph.invoke({}, thread());
    expect((await passport()).status).toBe("blocked");
    expect((await graph.invoke(answer("yes"), thread())).log).toEqual(["yes", "active"]);
    expect(await notes()).toHaveLength(1);
  });
});

test("an answer given in a new process unblocks the task", async () => {
  const { repo, passport, notes } = await project();
  const args = [fileURLToPath(new URL("ask.mjs", import.meta.url)), repo.root, join(tempDir(), "checkpoints")];

  execFileSync(process.execPath, args, { env: cleanEnv() });
  expect(repo.ok("resume")).toContain("Ship it?");
  expect((await passport()).status).toBe("blocked");
  execFileSync(process.execPath, [...args, "yes"], { env: cleanEnv() });
  expect((await passport()).status).toBe("active");
  expect(await notes()).toEqual(["Asking", "Heard yes"]);
});

test("a new run replaces the question of one that was lost", async () => {
  const { pack, passport } = await project();
  const graphs = [1, 2].map(() => chain({ ask: asking(pack, "Ship it?") }, { checkpointer: new MemorySaver() }));
  for (const graph of graphs) await graph.invoke({}, thread());
  await graphs[1].invoke(answer("yes"), thread());
  expect((await passport()).status).toBe("active");
});

test("another thread's run does not answer for one that waits", async () => {
  const { pack, passport } = await project();
  const ask = passportNode({ pack }, (_, { config }) =>
    config.configurable.thread_id === "1" ? interrupt("Ok?") : {},
  );
  const graph = chain({ ask }, { checkpointer: new MemorySaver() });
  for (const thread_id of ["1", "2"]) await graph.invoke({}, { configurable: { thread_id } });
  expect((await passport()).status).toBe("blocked");
});

test("a person's block is left alone", async () => {
  const { pack, passport } = await project();
  await pack.blockTask({ reason: "Waiting for legal" });
  const graph = chain({ ask: asking(pack, "Ship it?") }, { checkpointer: new MemorySaver() });
  await graph.invoke({}, thread());
  await graph.invoke(answer("yes"), thread());
  expect((await passport()).blockedReason).toBe("Waiting for legal");
});

test("what a person edits while the graph waits is not the reviewer's doing", async () => {
  const { repo, pack } = await project();
  const graph = chain({ ask: asking(pack, "Fix the typo?") }, { checkpointer: new MemorySaver() });
  await graph.invoke({}, thread());
  repo.write({ "README.md": "# Shop\n" });
  expect((await graph.invoke(answer("done"), thread())).scopeFindings).toEqual([]);
});

test("an answer of the wrong shape leaves the task blocked", async () => {
  const { pack, passport, notes } = await project();
  const ask = passportNode({ pack }, () => ({ log: [interrupt("Ship it?", { responseSchema: z.boolean() })] }));
  const graph = chain({ ask }, { checkpointer: new MemorySaver() });
  await graph.invoke({}, thread());
  await expect(graph.invoke(answer("perhaps"), thread())).rejects.toThrow();
  expect((await passport()).blockedReason).toContain("Ship it?");

  await graph.invoke(answer(true), thread());
  expect((await passport()).status).toBe("active");
  expect(await notes()).toEqual([]);
});

import { END, MemorySaver, Send, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { passportNode } from "../src/index.ts";
import { BASELINE, chain, fan, project, retryPolicy, SAVERS, State, thread } from "./kit.ts";

const noting = (pack, role) =>
  passportNode({ pack, role }, async (_, { pack }) => {
    await pack.note({ text: "Seen" });
    return { log: ["visit"] };
  });

const loop = (pack, checkpointer) =>
  new StateGraph(State)
    .addNode("prepare", () => ({}))
    .addNode("build", noting(pack, "builder"))
    .addEdge(START, "prepare")
    .addEdge("prepare", "build")
    .addConditionalEdges("build", ({ log }) => (log.length < 3 ? "build" : END))
    .compile({ checkpointer });

describe.each([...SAVERS, ["no checkpointer", () => undefined]])("with %s", (_, saver) => {
  test("retries write each record once, and lose none that differs", async () => {
    const { pack, notes, events, checkpoints } = await project();
    let attempt = 0;
    const build = passportNode({ pack, role: "builder" }, async (_, { pack }) => {
      await pack.note({ text: "Same" });
      await pack.note({ text: "Same" });
      if (++attempt < 3) throw new Error("Overloaded");
      await pack.note({ text: "New" });
    });
    await chain({ build }, { checkpointer: saver(), retryPolicy }).invoke({}, thread());

    expect(attempt).toBe(3);
    expect(await notes()).toEqual(["Same", "Same", "Node build failed. Error: Overloaded", "New"]);
    expect((await events("task-role")).map(({ status }) => status)).toEqual(["active", "done"]);
    expect(await checkpoints()).toEqual([BASELINE, "After build"]);
  });

  test("each visit of a loop writes", async () => {
    const { pack, notes, checkpoints } = await project();
    await loop(pack, saver()).invoke({}, thread());
    expect(await notes()).toHaveLength(3);
    expect(await checkpoints()).toEqual([BASELINE, "After build", "After build", "After build"]);
  });

  test("each run writes: on one thread, on another, from old output, and with a thread id used before", async () => {
    const { pack, notes } = await project();
    const graph = chain({ build: noting(pack) }, { checkpointer: saver() });
    const output = await graph.invoke({}, thread());
    await graph.invoke({}, thread());
    await graph.invoke(output, thread("2"));
    await graph.invoke(output, thread("3"));
    await chain({ build: noting(pack) }, { checkpointer: saver() }).invoke({}, thread());
    expect(await notes()).toHaveLength(5);
  });

  test("parallel branches each write once", async () => {
    const { pack, notes, checkpoints } = await project();
    await fan({ a: noting(pack, "scout"), b: noting(pack, "scout") }, saver()).invoke({}, thread());
    expect(await notes()).toHaveLength(2);
    expect((await checkpoints()).sort()).toEqual(["After a", "After b", BASELINE]);
  });

  test("equal Sends each write once to the state's task, though one is retried", async () => {
    const { pack, task, notes } = await project();
    await pack.parkTask();
    let calls = 0;
    const read = passportNode({ pack, role: "scout" }, async (file, { pack }) => {
      await pack.note({ text: `Read ${file}` });
      if (++calls === 1) throw new Error("Overloaded");
    });
    const graph = new StateGraph(State)
      .addNode("read", read, { retryPolicy })
      .addConditionalEdges(START, () => ["a", "a", "b"].map((file) => new Send("read", file)));
    await graph.compile({ checkpointer: saver() }).invoke({ taskId: task }, thread());

    expect(calls).toBe(4);
    expect((await notes()).filter((text) => text.startsWith("Read")).sort()).toEqual(["Read a", "Read a", "Read b"]);
  });
});

describe.each(SAVERS)("with %s", (_, saver) => {
  test("a replay from any step writes nothing again", async () => {
    const { pack, events } = await project();
    const graph = loop(pack, saver());
    await graph.invoke({}, thread());
    const written = await events();
    const history = [];
    for await (const snapshot of graph.getStateHistory(thread())) history.push(snapshot);
    const steps = history.filter(({ metadata }) => metadata.step >= 0);

    expect(steps).toHaveLength(5);
    for (const { config } of steps) expect((await graph.invoke(null, config)).log).toHaveLength(3);
    expect(await events()).toEqual(written);
  });

  test("going on after a failure repeats nothing", async () => {
    const { pack, notes } = await project();
    let attempt = 0;
    const build = passportNode({ pack }, async (_, { pack }) => {
      await pack.note({ text: "Begun" });
      if (attempt++ === 0) throw new Error("Down");
    });
    const graph = chain({ build }, { checkpointer: saver() });
    await expect(graph.invoke({}, thread())).rejects.toThrow("Down");
    await graph.invoke(null, thread());
    expect(await notes()).toEqual(["Begun", "Node build failed. Error: Down"]);
  });
});

test("a retry reuses a command's result only while the files are the same", async () => {
  const { repo, pack, events } = await project();
  const codes = [];
  const build = passportNode({ pack }, async (_, { pack }) => {
    if (codes.length === 2) repo.write({ "src/pay.js": "broken();\n" });
    codes.push((await pack.run({ command: ["grep", "-q", "charge", "src/pay.js"] })).exitCode);
    if (codes.length < 3) throw new Error("Overloaded");
  });
  await chain({ build }, { retryPolicy }).invoke({});

  expect(codes).toEqual([0, 0, 1]);
  expect(await events("evidence")).toHaveLength(2);
});

test("one subgraph, sent to twice, writes twice", async () => {
  const { pack, notes } = await project();
  const graph = new StateGraph(State)
    .addNode("team", chain({ read: noting(pack, "scout") }))
    .addConditionalEdges(START, (state) => [new Send("team", state), new Send("team", state)]);
  await graph.compile({ checkpointer: new MemorySaver() }).invoke({}, thread());
  expect(await notes()).toHaveLength(2);
});

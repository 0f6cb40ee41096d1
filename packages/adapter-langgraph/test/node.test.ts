import { createPack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import { Annotation, Command, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { folder, openPack, tempRepo } from "#kit";
import { passportNode } from "../src/index.ts";
import { BASELINE, chain, fan, project, retryPolicy, State } from "./kit.ts";

const packAt = async (dir) => {
  const place = await locate(dir);
  return createPack({ store: fsStore(place), workspace: gitWorkspace(place) });
};

describe("a passport node", () => {
  test("works in its role, from a fresh resume, and ends in a checkpoint", async () => {
    const { repo, pack, task, events, passport, checkpoints } = await project();
    let seen = {};
    const graph = chain({
      scout: passportNode({ pack, role: "scout" }, async (_, { pack }) => {
        await pack.note({ text: "Mind the timeout", to: "builder" });
      }),
      build: passportNode({ pack, role: "builder", summary: ({ log }) => log[0] }, (state, context) => {
        seen = { ...context, state };
        repo.write({ "src/pay.js": "chargeOnce();\n" });
        return { log: ["Charged once"] };
      }),
    });
    const state = await graph.invoke({ resume: "old" });

    expect(seen.resume).toContain("Mind the timeout");
    expect(seen.state).toMatchObject({ taskId: task, resume: seen.resume });
    expect(seen.passport.roles).toMatchObject({ scout: { status: "done" }, builder: { status: "active" } });
    expect(await events("note")).toMatchObject([{ role: "scout" }]);
    expect(await checkpoints()).toEqual([BASELINE, "After scout", "Charged once"]);
    expect((await pack.diff()).files).toEqual([]);
    expect((await passport()).roles.builder).toEqual({ status: "done", summary: "Charged once" });
    expect(state).toMatchObject({ taskId: task, log: ["Charged once"], scopeFindings: [] });
    expect(state.resume).toContain("Charged once");
  });

  test("gets no more resume than its budget", async () => {
    const { repo } = await project();
    const pack = await openPack(repo, { countTokens: (text) => text.length });
    for (let i = 0; i < 10; i++) await pack.recordDecision({ text: `Choice ${i}: ${"because ".repeat(30)}` });
    const node = passportNode({ pack, resume: () => ({ budget: 900 }) }, (_, { resume }) => ({ log: [resume] }));
    const [resume] = (await chain({ node }).invoke({})).log;

    expect((await pack.resume()).markdown.length).toBeGreaterThan(2000);
    expect(resume.length).toBeLessThanOrEqual(900);
    expect(resume).toContain("Fix the double charge");
  });

  test("records an error, throws it on, and leaves its lane open", async () => {
    const { pack, notes, passport, checkpoints } = await project();
    const error = new RangeError("The model is overloaded");
    const build = passportNode({ pack, role: "builder" }, () => Promise.reject(error));

    await expect(chain({ build }).invoke({})).rejects.toBe(error);
    expect(await notes()).toEqual(["Node build failed. RangeError: The model is overloaded"]);
    expect(await checkpoints()).toEqual([BASELINE]);
    expect(await passport()).toMatchObject({ status: "active", roles: { builder: { status: "active" } } });
  });

  test("may return a Command", async () => {
    const { pack, task } = await project();
    const route = passportNode({ pack }, () => new Command({ goto: "next", update: { log: ["routed"] } }));
    const graph = new StateGraph(State)
      .addNode("route", route, { ends: ["next"] })
      .addNode("next", ({ taskId }) => ({ log: [taskId] }))
      .addEdge(START, "route");

    expect((await graph.compile().invoke({})).log).toEqual(["routed", task]);
  });

  test("takes a subgraph's jump to its parent for an ending, not an error", async () => {
    const { pack, notes, checkpoints } = await project();
    const inner = chain({ jump: () => new Command({ graph: Command.PARENT, goto: "next" }) });
    const graph = new StateGraph(State)
      .addNode(
        "outer",
        passportNode({ pack }, () => inner.invoke({})),
        { ends: ["next"] },
      )
      .addNode("next", () => ({ log: ["arrived"] }))
      .addEdge(START, "outer");

    expect((await graph.compile().invoke({})).log).toEqual(["arrived"]);
    expect(await notes()).toEqual([]);
    expect(await checkpoints()).toContain("After outer");
  });

  test("records no error when its run is cancelled", async () => {
    const { repo, pack, notes } = await project();
    const controller = new AbortController();
    const node = passportNode({ pack, role: "scout" }, () => {
      repo.write({ "src/pay.js": "half();\n" });
      controller.abort();
      throw new Error("Stopped");
    });
    await expect(chain({ node }).invoke({}, { signal: controller.signal })).rejects.toThrow();
    // The graph does not wait for a cancelled node, whose last act is the scope check.
    await expect.poll(notes, { timeout: 60_000 }).toEqual(["Node node: The scout may not edit files: src/pay.js."]);
  });

  test("may close its task", async () => {
    const { pack, passport } = await project();
    const close = passportNode({ pack, role: "archivist" }, async (_, { pack }) => {
      await pack.closeTask({ accept: "Read through" });
    });
    await chain({ close }).invoke({});
    expect((await passport()).status).toBe("completed");
  });

  test("follows the state into a worktree that an earlier node made", async () => {
    const { pack, passport } = await project();
    const graph = chain({
      branch: async () => {
        const started = await pack.startTask({ title: "Refunds", worktree: true, writeScope: ["src"] });
        return { taskId: started.passport.id, dir: started.passport.worktree };
      },
      build: passportNode({ pack: ({ dir }) => packAt(dir), role: "builder" }, ({ dir }) => {
        folder(dir).write({ "src/refund.js": "refund();\n", "notes.txt": "stray\n" });
      }),
    });
    const { taskId, scopeFindings } = await graph.invoke({});

    expect(scopeFindings).toMatchObject([{ message: "Outside the write scope (src): notes.txt." }]);
    expect((await pack.passport({ id: taskId })).passport.roles.builder.status).toBe("done");
    expect((await passport()).roles).toEqual({});
  });

  test("says what is missing when there is no task, or no passport state", async () => {
    const node = passportNode({ pack: await openPack(tempRepo()) }, () => ({}));
    await expect(chain({ node }).invoke({})).rejects.toMatchObject({ code: "no-task" });

    const bare = new StateGraph(Annotation.Root({ x: Annotation() })).addNode("node", node).addEdge(START, "node");
    await expect(bare.compile().invoke({})).rejects.toMatchObject({ code: "usage" });
  });
});

describe("the scope check", () => {
  test("names a builder's edits outside the scope, but none made before it", async () => {
    const { repo, notes } = await project();
    repo.write({ "mine.txt": "a person's\n" });
    const build = passportNode({ pack: await packAt(repo.path("src")), role: "builder" }, () => {
      repo.write({ "src/pay.js": "chargeOnce();\n" });
      repo.remove("README.md");
      repo.commit();
    });
    const { scopeFindings } = await chain({ build }).invoke({});

    expect(scopeFindings).toMatchObject([{ node: "build", code: "out-of-scope" }]);
    expect(await notes()).toEqual(["Node build: Outside the write scope (src): README.md."]);
  });

  test("catches a read-only role that edited, though it hands back its whole state", async () => {
    const { repo, pack } = await project();
    const review = passportNode({ pack, role: "reviewer" }, (state) => {
      repo.write({ "src/pay.js": "tidy();\n" });
      return state;
    });
    expect((await chain({ review }).invoke({})).scopeFindings).toMatchObject([
      { code: "read-only-role", message: "The reviewer may not edit files: src/pay.js." },
    ]);
  });

  test("does not blame a scout for the builder beside it", async () => {
    const { repo, pack } = await project();
    const signal = () => {
      const self = {};
      self.heard = new Promise((resolve) => Object.assign(self, { give: resolve }));
      return self;
    };
    const [reading, written] = [signal(), signal()];
    const scout = passportNode({ pack, role: "scout" }, async () => {
      reading.give();
      await written.heard;
    });
    const build = passportNode({ pack, role: "builder" }, async () => {
      await reading.heard;
      repo.write({ "src/pay.js": "chargeOnce();\n" });
      written.give();
    });
    expect((await fan({ scout, build }).invoke({})).scopeFindings).toEqual([]);
  });

  test("fails the node under gateMode block, and a retry does not get round it", async () => {
    const { repo, pack, notes, checkpoints } = await project({ gateMode: "block" });
    const build = passportNode({ pack, role: "builder" }, () => repo.write({ "README.md": "# mine\n" }));

    await expect(chain({ build }, { retryPolicy }).invoke({})).rejects.toMatchObject({ code: "out-of-scope" });
    expect(await notes()).toHaveLength(1);
    expect(await checkpoints()).toEqual([BASELINE]);
  });
});

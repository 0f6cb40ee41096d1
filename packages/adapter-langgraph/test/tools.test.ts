import { AIMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Annotation, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { expect, test } from "vitest";
import { PassportState, passportNode, passportTools } from "../src/index.ts";
import { chain, project, retryPolicy } from "./kit.ts";

const named = (tools, name) => tools.find((tool) => tool.name === `agentpack_${name}`);
const call = async (tools, name, args = {}) => JSON.parse(await named(tools, name).invoke(args));

test("a model records, reads back, and is told why a call was refused", async () => {
  const tools = passportTools((await project()).pack);
  const { id } = await call(tools, "record_decision", { text: "Use an idempotency key", files: ["src/pay.js"] });

  expect((await call(tools, "show", { id })).event.text).toContain("Use an idempotency key");
  expect(await named(tools, "resume").invoke({ budget: 500 })).toContain("Use an idempotency key");
  expect(await call(tools, "note", { text: " " })).toEqual({
    error: { code: "invalid-input", message: '"text" is empty.', hint: expect.any(String) },
  });
  expect((await call(tools, "record_source", { path: "../x", summary: "s" })).error.code).toBe("outside-worktree");
});

test("every tool has an object schema, taken from the pack's own", async () => {
  const tools = passportTools((await project()).pack, { allow: ["run", "restore"] });
  for (const tool of tools) expect(convertToOpenAITool(tool).function.parameters.type).toBe("object");
  expect(convertToOpenAITool(named(tools, "note")).function.parameters).toEqual({
    type: "object",
    properties: { text: { type: "string" }, to: expect.objectContaining({ enum: expect.arrayContaining(["scout"]) }) },
    required: ["text"],
    additionalProperties: false,
  });
});

test("no tool runs a command or changes a file unless it is allowed", async () => {
  const { repo, pack } = await project();
  const tools = passportTools(pack);
  expect([named(tools, "run"), named(tools, "restore")]).toEqual([undefined, undefined]);
  await expect(call(tools, "record_dead_end", { text: "No", revert: true })).rejects.toThrow("revert");
  await expect(call(tools, "start_task", { title: "More", worktree: true })).rejects.toThrow("worktree");
  expect(() => passportTools(pack, { allow: ["gc"] })).toThrow('"gc" is not a tool that can be allowed.');

  const allowed = passportTools(pack, { allow: ["run", "restore"] });
  const { checkpoint } = await call(allowed, "checkpoint", { summary: "Clean" });
  const ran = await call(allowed, "run", { command: "echo gone > src/pay.js; echo said; exit 3" });
  expect(ran).toMatchObject({ exitCode: 3, output: expect.stringContaining("said") });
  await call(allowed, "restore", { checkpoint: checkpoint.id, write: true });
  expect(repo.read("src/pay.js")).toBe("charge();\n");
});

test("inside a passport node, a retried call writes once, in the role, whatever its id", async () => {
  const { pack, events } = await project();
  let attempt = 0;
  const build = passportNode({ pack, role: "builder" }, async (_, { pack }) => {
    const args = attempt ? { text: "Key it", files: ["src/pay.js"] } : { files: ["src/pay.js"], text: "Key it" };
    await named(passportTools(pack), "record_decision").invoke({ type: "tool_call", id: `call_${attempt}`, args });
    if (attempt++ === 0) throw new Error("Overloaded");
  });
  await chain({ build }, { retryPolicy }).invoke({});
  expect(await events("decision")).toMatchObject([{ role: "builder" }]);
});

test("in a ToolNode, calls go to the state's pack and task, once for each run", async () => {
  const { pack, task, notes } = await project();
  await pack.parkTask();
  const tools = new ToolNode(passportTools(({ shop }) => ({ main: pack })[shop]));
  let attempt = 0;
  const flaky = async (state, config) => {
    const update = await tools.invoke(state, config);
    if (attempt++ === 0) throw new Error("Overloaded");
    return update;
  };
  const graph = new StateGraph(
    Annotation.Root({ ...MessagesAnnotation.spec, ...PassportState.spec, shop: Annotation() }),
  )
    .addNode("tools", flaky, { retryPolicy })
    .addEdge(START, "tools")
    .compile();
  const tool_calls = [{ id: "call_1", name: "agentpack_note", args: { text: "Seen" } }];
  const input = { taskId: task, shop: "main", messages: [new AIMessage({ content: "", tool_calls })] };

  await graph.invoke(input);
  expect(await notes()).toEqual(["Seen"]);
  await graph.invoke(input);
  expect(await notes()).toEqual(["Seen", "Seen"]);
});

test("in a ToolNode, equal calls of one attempt are all kept, and its retry adds none", async () => {
  const { pack, task, notes } = await project();
  const tools = new ToolNode(passportTools(pack));
  const tool_calls = ["X", "Y", "X"].map((text, i) => ({ id: `call_${i}`, name: "agentpack_note", args: { text } }));
  let attempt = 0;
  const flaky = async () => {
    await tools.invoke({ messages: [new AIMessage({ content: "", tool_calls })] });
    if (attempt++ === 0) throw new Error("Overloaded");
  };
  await chain({ flaky }, { retryPolicy }).invoke({ taskId: task });
  expect(attempt).toBe(2);
  expect((await notes()).sort()).toEqual(["X", "X", "Y"]);
});

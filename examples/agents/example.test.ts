import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PassportRunner } from "@agentpack/adapter-openai-agents";
import { openPack } from "@agentpack/node";
import { MemorySaver } from "@langchain/langgraph";
import { Agent, applyPatchTool, handoff, MemorySession, Runner, RunState, shellTool } from "@openai/agents-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { cleanEnv, tempRepo } from "#kit";
import * as langchain from "./langchain.mjs";
import * as openai from "./openai.mjs";
import { toolsIn } from "./tools.mjs";

const MAIN = fileURLToPath(new URL("main.mjs", import.meta.url));
const write = (path, content = "changed\n") => ({ name: "write_file", args: { path, content } });
const CHECK = { name: "shell", args: { command: "make test" } };
const strict = {
  onError(error) {
    throw error;
  },
};

/** A project whose test passes only while src/ok exists. With `block`, it has a task that may change `src`. */
async function project(block = false) {
  const repo = tempRepo({ Makefile: "test:\n\t@test -f src/ok\n", "src/pay.js": "charge();\n" });
  const pack = await openPack(repo.root);
  if (block) {
    const config = JSON.parse(repo.read(".agentpack/config.json"));
    repo.write({ ".agentpack/config.json": JSON.stringify({ ...config, gateMode: "block" }) });
    await pack.startTask({ title: "Fix the double charge", writeScope: ["src"] });
  }
  return { repo, pack, tools: toolsIn(repo.root), resume: async () => (await pack.resume()).markdown };
}

/** A model that takes these steps, and keeps what it was told. */
function script(...steps) {
  const reply = (instructions, last) => {
    reply.heard.push({ instructions, last });
    if (steps[0] instanceof Error) throw steps[0];
    return steps.shift();
  };
  return Object.assign(reply, { heard: [] });
}

test.each([
  ["langchain", "openai"],
  ["openai", "langchain"],
])("a %s agent is killed in mid-task, a %s one goes on, and a person sees one task", async (first, second) => {
  const repo = tempRepo();
  const env = cleanEnv({ THINK_SECONDS: "600" });
  const child = spawn(process.execPath, [MAIN, first, "Add a greeting"], { cwd: repo.root, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stderr.pipe(process.stderr);
  await once(child.stdout, "readable");
  expect(String(child.stdout.read())).toBe("Thinking\n");
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(repo.ok("resume")).toMatch(/User \(OPEN.*Add a greeting/);

  // Had it missed the handoff, it would have begun anew, and thought.
  const options = { cwd: repo.root, env: cleanEnv(), encoding: "utf8" };
  expect(execFileSync(process.execPath, [MAIN, second, "continue"], options)).toBe("All tests pass.\n");
  expect(repo.ok("resume")).toMatch(/# Task: Add a greeting.*`node --test` passed, fresh.*All tests pass/s);
  expect(repo.json("task", "list").tasks).toHaveLength(1);
  expect(repo.git("status", "--short")).toBe("?? greet.mjs\n?? greet.test.mjs");
});

describe.each([
  ["langchain", langchain.ask],
  ["openai", openai.ask],
])("%s", (_, ask) => {
  test("the gate refuses an edit, and a false claim sends the agent back once", async () => {
    const { repo, pack, tools, resume } = await project(true);
    const model = script(write("Makefile"), CHECK, "All tests pass.", write("src/ok"), "All tests pass.");
    expect(await ask(pack, tools, model, "Fix it", strict)).toBe("All tests pass.");
    expect(model.heard[0].instructions).toMatch(/^You write code\..*Fix the double charge/s);
    expect(model.heard[1].last).toMatch(/Agentpack: .*Makefile/);
    expect(repo.read("Makefile")).toContain("test -f");
    expect(model.heard[3].last).toContain("the evidence does not bear out your message");
    expect(model.heard).toHaveLength(5);
    expect(await resume()).toMatch(/`make test` failed \(exit 2\), stale/);
    expect(await resume()).not.toMatch(/User.*the evidence does not/);
  });

  test("a tool that throws is no pass, and a rate limit leaves the request open", async () => {
    const { pack, tools, resume } = await project();
    tools[1].run = () => Promise.reject(new Error("==== 12 passed in 0.31s ===="));
    const limit = new Error("429 Too Many Requests");
    const model = script(write("src/ok"), { name: "shell", args: { command: "pytest" } }, limit);
    await expect(ask(pack, tools, model, "Charge once", strict)).rejects.toThrow("429");
    expect(await resume()).toContain("User (OPEN, stopped by a rate limit): Charge once");
    expect((await pack.listEvidence()).evidence).toMatchObject([{ outcome: expect.not.stringMatching("passed") }]);
  });

  test("a broken pack is reported, and the agent goes on", async () => {
    const { repo, pack, tools } = await project();
    repo.write({ ".agentpack/config.json": "{" });
    const errors = [];
    const onError = (error) => errors.push(error.code);
    expect(await ask(pack, tools, script(write("src/ok"), "Done"), "Go", { onError })).toBe("Done");
    expect(errors).toContain("invalid-json");
  });
});

test("a LangChain thread is one chat, and its handoff stays out of the agent's output", async () => {
  const { pack, tools, resume } = await project();
  const model = script(write("src/ok"), "Added it.", "Nothing more.");
  const agent = langchain.agentOf(pack, tools, model, { checkpointer: new MemorySaver(), agentpack: strict });
  const thread = { configurable: { thread_id: "1" } };
  await agent.invoke({ messages: "Add the marker" }, thread);
  expect(Object.keys(await agent.invoke({ messages: "Anything else?" }, thread))).toEqual(["messages"]);
  expect(model.heard[2].instructions).toContain("# Task: Add the marker");
  expect(await resume()).toMatch(/User \(answered\): Add the marker.*User \(answered\): Anything else\?/s);
});

describe("the OpenAI Agents SDK", () => {
  const runnerOf = (pack) => new PassportRunner(pack, { tracingDisabled: true, agentpack: strict });

  test("an agent that is handed the work gets the passport, and its shell and patch tools are followed", async () => {
    const { repo, pack, tools, resume } = await project(true);
    const patch = (path) => {
      const operation = { type: "create_file", path, diff: "+chargeOnce\n" };
      return { type: "apply_patch_call", callId: path, status: "completed", operation };
    };
    const run = { type: "shell_call", callId: "s", status: "completed", action: { commands: ["make test"] } };
    const reply = script(
      { name: "transfer_to_Coder", args: {} },
      patch("outside"),
      patch("src/ok"),
      run,
      "Tests pass.",
    );
    const model = openai.scripted(reply);
    const entryOf = (command) => {
      const { exitCode, ...streams } = tools[1].run({ command });
      return { ...streams, outcome: { type: "exit", exitCode } };
    };
    const shell = shellTool({ shell: { run: async ({ commands }) => ({ output: commands.map(entryOf) }) } });
    const editor = applyPatchTool({ editor: { createFile: async ({ path }) => repo.write({ [path]: "chargeOnce" }) } });
    const coder = new Agent({ name: "Coder", model, tools: [shell, editor] });
    const inputFilter = (data) => ({ ...data, inputHistory: "Do it", preHandoffItems: [], newItems: [] });
    const triage = new Agent({ name: "Triage", model, handoffs: [handoff(coder, { inputFilter })] });

    await runnerOf(pack).run(triage, "Fix it");
    expect(reply.heard[1].instructions).toContain("Fix the double charge");
    expect(existsSync(repo.path("outside"))).toBe(false);
    expect(await resume()).toMatch(/`make test` passed, fresh.*src\/ok \(\+chargeOnce\)/s);

    // Under a plain runner the same tools are neither gated nor followed.
    const plain = coder.clone({ model: openai.scripted(script(patch("outside"), "Done")) });
    await new Runner({ tracingDisabled: true }).run(plain, "Go");
    expect(existsSync(repo.path("outside"))).toBe(true);
  });

  test("a run that was saved for an approval is gated when another runner goes on with it", async () => {
    const { repo, pack, tools } = await project(true);
    const reply = script(write("Makefile"), "Refused.");
    const model = openai.scripted(reply);
    const agentOf = () =>
      new Agent({ name: "Coder", model, tools: openai.functionsOf([{ ...tools[0], needsApproval: true }]) });
    const saved = (await runnerOf(pack).run(agentOf(), "Fix it")).state.toString();
    const agent = agentOf();
    const state = await RunState.fromString(agent, saved);
    state.approve(state.getInterruptions()[0]);
    await runnerOf(pack).run(agent, state);
    expect(reply.heard[1].last).toMatch(/Agentpack: .*Makefile/);
    expect(repo.read("Makefile")).toContain("test -f");
  });

  test("a session is one chat, also when streamed, and keeps none of the handoff", async () => {
    const { pack, tools, resume } = await project();
    const model = openai.scripted(script(write("src/ok"), "Added it.", "Nothing more."));
    const agent = new Agent({ name: "Coder", model, tools: openai.functionsOf(tools) });
    const session = new MemorySession();
    for (const request of ["Add the marker", "Anything else?"])
      await (await runnerOf(pack).run(agent, request, { session, stream: true })).completed;
    expect(await resume()).toMatch(/User \(answered\): Add the marker.*User \(answered\): Anything else\?/s);
    expect(JSON.stringify(await session.getItems())).not.toContain("Agentpack");
  });
});

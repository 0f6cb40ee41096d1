import { expect, test } from "vitest";
import { standIn } from "./stand-in.ts";

const failed = (message: RegExp) => ({
  code: "agent-failed",
  message: expect.stringMatching(message),
  hint: expect.stringContaining("--agent"),
});

test("a missing agent is named, with how to install it and which other is there", async () => {
  const { error } = await standIn("", "codex").run({ agent: "gemini" });

  expect(error).toEqual({
    code: "no-client",
    message: "Gemini CLI was not found: there is no `gemini` on PATH.",
    hint: "Install it with `npm install -g @google/gemini-cli`, or use `--agent codex`.",
  });
});

test("a crash shows the end of stderr, with no secret and no terminal codes", async () => {
  const agent = standIn(
    `console.error("noise\\n".repeat(9000) + "\\x1b[31mbad key " + process.env.API_KEY); process.exitCode = 7;`,
  );

  const { error } = await agent.run({}, { API_KEY: "hunter2-hunter2-hunter2" });

  expect(error).toEqual(failed(/^Claude Code exited with code 7:\n…[noise\n]{1,1200}bad key /));
  expect(error?.message).not.toContain("hunter2");
});

test.for([
  ["prints no JSON", `console.log("Welcome!\\n{broken")`, /does not parse: Welcome!/],
  ["stops before its result", `print({ type: "system" })`, /exited without a result/],
  ["is killed", `process.kill(process.pid, "SIGKILL")`, /was ended by SIGKILL/],
  ["answers and then exits 1", `answer("Done."); process.exitCode = 1`, /exited with code 1/],
  ["says nothing when asked", `answer("")`, /ended without an answer/],
] as const)("an agent that %s fails", async ([, script, message]) => {
  expect((await standIn(script).run()).error).toEqual(failed(message));
});

test("a writer may end silently", async () => {
  expect(await standIn(`answer("")`).run({ access: "write" })).toMatchObject({ answer: "" });
});

test("notices, unknown events and a last line with no newline do no harm", async () => {
  const agent = standIn(`console.log("Update available\\r"); print({ type: "novel" }, null);
    process.stdout.write(JSON.stringify({ type: "result", subtype: "success", result: "é".repeat(200000) }));`);

  expect((await agent.run()).answer).toBe("é".repeat(200_000));
});

test("an agent that exits without reading a long prompt is judged by its exit", async () => {
  const { error } = await standIn(`console.error("Please log in"); process.exit(2)`).run({ prompt: "x".repeat(4e6) });

  expect(error).toEqual(failed(/code 2:\nPlease log in$/));
});

test("a prompt that is too long for an argument says so", async () => {
  const { error } = await standIn("", "cursor-agent").run({ agent: "cursor", prompt: "x ".repeat(2e6) });

  expect(error).toEqual(failed(/too long/));
});

test("a folder that is gone is named", async () => {
  const agent = standIn(`answer("Done.")`);

  expect((await agent.run({ cwd: agent.path("gone") })).error).toEqual(failed(/could not be started in .*gone/));
});

test("a hang ends at the time limit", async () => {
  expect((await standIn("hang()").run({ timeLimitMs: 500 })).error).toEqual(failed(/did not finish within 0.5 s/));
});

test.for([
  ["one line", `"x".repeat(1 << 20)`],
  ["many lines", `"x".repeat(1 << 16) + "\\n"`],
])("endless output in %s is stopped in bounded memory", async ([, chunk]) => {
  const agent = standIn(`const chunk = ${chunk}; const more = () => process.stdout.write(chunk, more); more();`);

  const { error, peakMb } = await agent.run();

  expect(error).toEqual(failed(/printed without end/));
  expect(peakMb).toBeLessThan(400);
});

test("the agent keeps the user's variables, but not those of a git hook or an outer agent", async () => {
  const agent = standIn("answer(JSON.stringify(process.env))");
  const leaks = {
    GIT_DIR: "/a/.git",
    GIT_INDEX_FILE: "/a/index",
    CLAUDECODE: "1",
    CODEX_THREAD_ID: "t",
    AGENTPACK_ROOT: "/a",
  };
  const kept = { GIT_AUTHOR_NAME: "Ada", CLAUDE_CODE_USE_BEDROCK: "1" };

  const { answer } = await agent.run(
    { env: { AGENTPACK_TASK: "mine" } },
    { ...leaks, ...kept, PWD: "/a", AGENTPACK_TASK: "outer" },
  );

  const env = JSON.parse(answer ?? "");
  expect(env).toMatchObject({ ...kept, PWD: agent.root, AGENTPACK_TASK: "mine" });
  expect(Object.keys(leaks).filter((name) => name in env)).toEqual([]);
});

import { expect, test } from "vitest";
import { endings, hooked, read, timestamp } from "./kit.ts";

const message = (role, parts, info = {}) => ({
  info: { role, time: { created: Date.parse(timestamp) }, ...info },
  parts,
});
const words = (text, more = {}) => ({ type: "text", text, ...more });
const call = (tool, input, state = {}) => ({
  type: "tool",
  tool,
  callID: "c1",
  state: { status: "completed", input, output: "ok", ...state },
});
const exported = (...messages) =>
  read("opencode", [JSON.stringify({ info: { id: "ses_1", directory: "/far/app" }, messages }, null, 2)]);

test("an exported chat gives its turns, and how each ended", async () => {
  const error =
    "The user rejected permission to use this specific tool call with the following feedback: Not that file";
  const found = await exported(
    message("user", [words("Fix it"), words("A file's content", { synthetic: true })]),
    message("assistant", [words("Editing."), call("edit", {}, { status: "error", error })]),
    message("assistant", [call("edit", { filePath: "/far/app/a.js", newString: "gross" })]),
    message("assistant", [words("Mended.")], { finish: "stop" }),
    message("user", [{ type: "compaction" }]),
    message("assistant", [words("Half done.")], { summary: true, finish: "stop" }),
    message("user", [words("Now test it")]),
    message("assistant", [call("bash", { command: "npm test", workdir: "api" }, { metadata: { exit: 3 } })]),
    message("assistant", [], { error: { name: "APIError", data: { statusCode: 429 } } }),
  );
  expect(found.happenings).toMatchObject([
    { type: "request", text: "Fix it" },
    { type: "said", text: "Editing." },
    { type: "request", text: "Not that file", while: "refusing" },
    { type: "after-edit", paths: ["a.js"], added: "gross" },
    { type: "said", text: "Mended." },
    { how: "finished", message: undefined },
    { type: "summary", text: "Half done." },
    { type: "request", text: "Now test it" },
    { type: "after-command" },
    { how: "rate-limit" },
  ]);
  expect(endings(found)).toEqual([["npm test", "api", 3]]);
  expect(found.past[0].at).toBe(timestamp);
});

test("a command that never ended is the step in flight", async () => {
  const found = await exported(message("assistant", [call("bash", { command: "make" }, { status: "running" })]));
  expect(found.happenings).toMatchObject([{ type: "before-command", command: "make" }]);
});

test.each([
  ["bash", { command: "npm test" }, { exit: 1 }],
  ["todowrite", { todos: [{ content: "Mend", status: "pending" }] }, {}],
  ["question", { questions: [{ question: "Which?" }] }, { answers: [["Redis"]] }],
  ["task", { description: "Look around" }, {}],
])("%s means the same to the plugin and in an export", async (tool, args, metadata) => {
  const { happenings } = await exported(message("assistant", [call(tool, args, { metadata })]));
  expect(happenings).toHaveLength(1);
  const payload = { event: "after", tool, callID: "c1", args, output: "ok", ...metadata };
  expect(await hooked("opencode", payload)).toEqual(happenings);
});

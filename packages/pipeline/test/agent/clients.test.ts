import { expect, test } from "vitest";
import { standIn } from "./stand-in.ts";

const said = (content: unknown) => ({ type: "assistant", message: { content } });
const words = (text: string) => [{ type: "text", text }];
const item = (type: string, item: object) => ({ type: `item.${type}`, item });
const piece = (content: string) => ({ type: "message", role: "assistant", content, delta: true });
const success = (result: string) => ({ type: "result", subtype: "success", is_error: false, result });

const CLIENTS = [
  {
    agent: "claude",
    readOnly: "--permission-mode dontAsk --tools Read,Grep,Glob --strict-mcp-config",
    events: [
      said(words("Looking.")),
      said([{ type: "tool_use", name: "Read", input: { file_path: "a.js" } }]),
      said(words("It is fine.")),
      success("It is fine."),
    ],
    failure: { ...success("quota spent"), is_error: true },
  },
  {
    agent: "codex",
    readOnly: "--sandbox read-only",
    events: [
      { type: "error", message: "Reconnecting... 1/5" },
      item("completed", { type: "agent_message", text: "Looking." }),
      item("started", { type: "command_execution", command: "cat a.js" }),
      item("completed", { type: "agent_message", text: "It is fine." }),
      item("completed", { type: "command_execution", command: "cat a.js" }),
      { type: "turn.completed" },
    ],
    failure: { type: "turn.failed", error: { message: "quota spent" } },
  },
  {
    agent: "gemini",
    readOnly: "--approval-mode plan",
    events: [
      { type: "message", role: "user", content: "--help" },
      piece("Looking."),
      { type: "tool_use", tool_name: "read_file", parameters: { file_path: "a.js" } },
      piece("It is"),
      piece(" fine."),
      { type: "result", status: "success" },
    ],
    failure: { type: "result", status: "error", error: { message: "quota spent" } },
  },
  {
    agent: "opencode",
    readOnly: '{"edit":"deny","bash":"deny","task":"deny"}',
    events: [
      { type: "text", part: { text: "Looking." } },
      { type: "tool_use", part: { tool: "read", state: { input: { filePath: "a.js" } } } },
      { type: "text", part: { text: "It is fine." } },
      { type: "step_finish", part: { reason: "stop" } },
    ],
    failure: { type: "error", error: { name: "APIError", data: { message: "quota spent" } } },
  },
  {
    agent: "cursor",
    readOnly: "--mode ask",
    events: [
      said(words("Looking.")),
      { type: "tool_call", subtype: "started", tool_call: { readToolCall: { args: { path: "a.js" } } } },
      { type: "tool_call", subtype: "completed", tool_call: { readToolCall: { args: { path: "a.js" } } } },
      said(words("It is fine.")),
      success("Looking.It is fine."),
    ],
    failure: { ...success("quota spent"), is_error: true },
  },
  {
    agent: "agn",
    readOnly: "This run is read-only.",
    events: [
      said("Looking."),
      { type: "tool_call", subtype: "started", name: "read_file", input: { path: "a.js" } },
      said("It is fine."),
      success("It is fine."),
    ],
    failure: { type: "result", subtype: "error", is_error: true, error: "quota spent" },
  },
] as const;

const programOf = (agent: string) => (agent === "cursor" ? "agent" : agent);
const RECORD = `fs.writeFileSync("seen.json", JSON.stringify({ args: process.argv.slice(2), env: process.env, stdin: fs.readFileSync(0, "utf8") }));`;

test.for(CLIENTS)(
  "$agent reads with its read-only flags, and dashes stay text",
  async ({ agent, events, readOnly }) => {
    const client = standIn(`${RECORD} print(...${JSON.stringify(events)});`, programOf(agent));

    const { answer, outputs } = await client.run({ agent, prompt: "--help me", model: "--version" });

    expect(answer).toBe("It is fine.");
    expect(outputs).toEqual([
      { kind: "text", text: "Looking." },
      { kind: "tool", text: expect.stringMatching(/^\w+ .*a\.js$/) },
      { kind: "text", text: "It is fine." },
    ]);
    const { args, env, stdin } = JSON.parse(client.read("seen.json"));
    const given = [...args, ...Object.values(env)].join(" ");
    expect(given).toContain(readOnly);
    expect(given).toContain("--version");
    expect(stdin || args.at(-1)).toContain("--help me");
    expect(args.filter((word: string) => /^--(help|version|force|yolo|auto|dangerous)/.test(word))).toEqual([]);
  },
);

test.for(CLIENTS)("an API error of $agent fails the run, though it exits 0", async ({ agent, failure }) => {
  const { error } = await standIn(`print(${JSON.stringify(failure)});`, programOf(agent)).run({
    agent,
    access: "write",
  });

  expect(error).toMatchObject({ code: "agent-failed", message: expect.stringContaining("error: quota spent") });
});

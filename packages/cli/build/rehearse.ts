import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const RECORDER = resolve("build/record-code.cjs");

type Run = (args: string[], ...input: object[]) => void;

const call = (id: number, name: string, input: object = {}) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: input },
});

/** The commands that an agent waits for many times a day, on a task that has some of everything. */
function play(root: string, run: Run, unrecorded: Run): void {
  const file = join(root, "src", "pay.js");
  const write = (text: string) => writeFileSync(file, text);
  const transcript_path = join(root, "..", "chat.jsonl");
  const hook = (hook_event_name: string, fields: object, session_id = "chat") =>
    run(["hook", "claude"], { session_id, cwd: root, transcript_path, hook_event_name, ...fields });
  const tool = (event: string, tool_name: string, tool_input: object, tool_response?: object) =>
    hook(event, { tool_name, tool_input, tool_response, tool_use_id: tool_name });
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version: "1" } };

  unrecorded(["init"]);
  unrecorded(["task", "start", "Retry payments", "--write-scope", "src", "--next", "Test it"]);
  mkdirSync(join(root, "src"));
  write("const retries = 1;\n");
  unrecorded(["run", "--family", "test", "--", process.execPath, "--check", file]);
  run(["mcp"], { jsonrpc: "2.0", id: 0, method: "initialize", params: hello });
  unrecorded(
    ["mcp"],
    { jsonrpc: "2.0", id: 0, method: "initialize", params: hello },
    call(1, "record_source", { path: "src/pay.js", summary: "Retries are counted here" }),
    call(2, "record_dead_end", { text: "Retry in the client", reason: "Pays twice", files: ["src/pay.js"] }),
    call(3, "note", { text: "The gateway drops idle connections" }),
    call(4, "checkpoint", { summary: "Retries work" }),
  );
  hook("SessionStart", { source: "startup" });
  hook("UserPromptSubmit", { prompt: "Retry more often" });
  tool("PreToolUse", "Edit", { file_path: file });
  write("const retries = 20;\n");
  tool("PostToolUse", "Edit", { file_path: file, old_string: "1", new_string: "20" });
  tool("PreToolUse", "Bash", { command: "npm test" });
  tool("PostToolUse", "Bash", { command: "npm test" }, { stdout: "# pass 1\n# fail 0" });
  writeFileSync(transcript_path, '{"type":"user","uuid":"1","message":{"content":"Retry more often"}}\n');
  hook("Stop", { last_assistant_message: "It retries 20 times, and the tests pass." });
  hook("SessionStart", { source: "startup" }, "next");
  run(["record", "decision", "Retry with a key"]);
  write("const retries = 300;\n");
  run(["resume"]);
  run(["status"]);
  run(["search", "retry", "test", "check"]);
}

/**
 * Runs the command, given as its files, in a scratch repository. Gives V8's code for each chunk that was loaded, which
 * holds only the functions that ran: loading the others would cost every start more than compiling the odd one does.
 */
export function rehearse(files: Map<string, string>): Map<string, Buffer> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-build-")));
  const folder = (name: string) => mkdirSync(join(scratch, name), { recursive: true }) && join(scratch, name);
  const [dist, root, code, home] = ["dist", "repo", "code", "home"].map(folder) as [string, string, string, string];
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, COMPILED_CODE: code };
  const exec = (program: string, args: string[], input = "") =>
    void execFileSync(program, args, { cwd: root, env, input, stdio: "pipe", timeout: 120_000 });
  const runner =
    (...options: string[]): Run =>
    (args, ...input) => {
      const lines = input.map((message) => `${JSON.stringify(message)}\n`);
      exec(process.execPath, [...options, join(dist, "bin.js"), ...args], lines.join(""));
    };
  try {
    for (const [name, text] of files) writeFileSync(join(dist, name), text);
    try {
      exec("git", ["init"]);
      play(root, runner("--require", RECORDER), runner());
    } catch (error) {
      console.warn(`The command works, but will start more slowly, because its rehearsal stopped: ${error}`);
    }
    return new Map(readdirSync(code).map((name) => [name, readFileSync(join(code, name))]));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

type Run = (args: string[], input?: object) => void;

/** The commands that an agent waits for many times a day, on a task that has some of everything. */
function play(root: string, run: Run): void {
  const file = join(root, "src", "pay.js");
  const write = (text: string) => writeFileSync(file, text);
  const transcript_path = join(root, "..", "chat.jsonl");
  const hook = (hook_event_name: string, fields: object, session_id = "chat") =>
    run(["hook", "claude"], { session_id, cwd: root, transcript_path, hook_event_name, ...fields });
  const tool = (event: string, tool_name: string, tool_input: object, tool_response?: object) =>
    hook(event, { tool_name, tool_input, tool_response, tool_use_id: tool_name });

  run(["init"]);
  run(["task", "start", "Retry payments", "--write-scope", "src", "--next", "Test it"]);
  mkdirSync(join(root, "src"));
  write("const retries = 1;\n");
  run(["run", "--family", "test", "--", process.execPath, "--check", file]);
  run(["source", "add", "src/pay.js", "--summary", "Retries are counted here"]);
  run(["record", "dead-end", "Retry in the client", "--reason", "Pays twice", "--file", "src/pay.js"]);
  run(["note", "The gateway drops idle connections"]);
  run(["checkpoint", "-m", "Retries work"]);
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

/** Runs the command, given as its files, in a scratch repository. Gives the file of compiled code that it leaves. */
export function rehearse(files: Map<string, string>): [name: string, code: Buffer][] {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-build-")));
  const folder = (name: string) => mkdirSync(join(scratch, name), { recursive: true }) && join(scratch, name);
  const [dist, root, home] = ["dist", "repo", "home"].map(folder) as [string, string, string];
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home };
  const exec = (program: string, args: string[], input = "") =>
    void execFileSync(program, args, { cwd: root, env, input, stdio: "pipe", timeout: 120_000 });
  const run: Run = (args, input) =>
    exec(process.execPath, [join(dist, "bin.js"), ...args], input && `${JSON.stringify(input)}\n`);
  try {
    for (const [name, text] of files) writeFileSync(join(dist, name), text);
    try {
      exec("git", ["init"]);
      play(root, run);
    } catch (error) {
      console.warn(`The command works, but will start more slowly, because its rehearsal stopped: ${error}`);
    }
    const compiled = readdirSync(dist).filter((name) => name.endsWith(".bin"));
    return compiled.map((name) => [name, readFileSync(join(dist, name))]);
  } finally {
    try {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // On a busy machine a hook may have left a process writing there, which must not fail an install.
    }
  }
}

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const BIN = fileURLToPath(new URL("../../packages/cli/dist/bin.js", import.meta.url));
const TIMEOUT_MS = 120_000;

/** An empty folder, and ways to run things in it that inherit nothing from the caller's environment but PATH. */
export function openSandbox(dir) {
  if (!existsSync(BIN)) throw new Error("The command is not built. Run `pnpm build`, or use `pnpm bench`.");
  const root = join(dir, "repo");
  const env = { PATH: [dirname(process.execPath), process.env.PATH].join(delimiter), HOME: join(dir, "home") };
  mkdirSync(root);
  mkdirSync(env.HOME);

  const start = (args) => spawn(process.execPath, args, { cwd: root, env, timeout: TIMEOUT_MS });

  /** Times a process from its spawn to its end. It must succeed. */
  async function node(args) {
    const began = performance.now();
    const child = start(args);
    child.stdin.end();
    const [[code, signal], stdout, stderr] = await Promise.all([
      once(child, "close"),
      text(child.stdout),
      text(child.stderr),
    ]);
    const ms = performance.now() - began;
    if (code !== 0) throw new Error(`node ${args.join(" ")} ended with ${signal ?? code}\n${stdout}${stderr}`);
    return { ms, stdout };
  }

  return {
    root,
    node,
    git: (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }),
    agentpack: (...args) => node([BIN, ...args]),
    json: async (...args) => JSON.parse((await node([BIN, "--json", ...args])).stdout),
    startAgentpack: (...args) => start([BIN, ...args]),

    /** Runs `work(callTool)` against one MCP server. `callTool` returns the reply's text, and throws on an error. */
    async withServer(work) {
      const client = new Client({ name: "bench", version: "1" });
      try {
        await client.connect(
          new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd: root, env }),
        );
        return await work(async (name, input) => {
          const { content, isError } = await client.callTool({ name, arguments: input });
          if (isError) throw new Error(`${name} failed: ${content[0].text}`);
          return content[0].text;
        });
      } finally {
        await client.close();
      }
    },
  };
}

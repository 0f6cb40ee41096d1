import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const BIN = fileURLToPath(new URL("../../packages/cli/dist/bin.js", import.meta.url));
const PEAK = fileURLToPath(new URL("peak.cjs", import.meta.url));
/** Long enough for a server that stays up through a whole comparison. */
const TIMEOUT_MS = 900_000;

/** An empty folder, and ways to run things in it that inherit nothing from the caller's environment but PATH. */
export function openSandbox(dir) {
  if (!existsSync(BIN)) throw new Error("The command is not built. Run `pnpm build`, or use `pnpm bench`.");
  const root = join(dir, "repo");
  const env = { PATH: [dirname(process.execPath), process.env.PATH].join(delimiter), HOME: join(dir, "home") };
  mkdirSync(root);
  mkdirSync(env.HOME);

  const start = (args, more) =>
    spawn(process.execPath, args, { cwd: root, env: { ...env, ...more }, timeout: TIMEOUT_MS });

  /** Times a process from its spawn to its end. It must succeed. */
  async function timed(program, args, input) {
    const began = performance.now();
    const child = spawn(program, args, { cwd: root, env, timeout: TIMEOUT_MS });
    child.stdin.end(input);
    const [[code, signal], stdout, stderr] = await Promise.all([
      once(child, "close"),
      text(child.stdout),
      text(child.stderr),
    ]);
    const ms = performance.now() - began;
    if (code !== 0) throw new Error(`${program} ${args.join(" ")} ended with ${signal ?? code}\n${stdout}${stderr}`);
    return { ms, stdout, stderr };
  }

  const node = (args) => timed(process.execPath, args);

  /** The same under a limit of 256 open files, with the CPU time of the process and its children. */
  async function limited(...command) {
    const { ms, stdout, stderr } = await timed("sh", ["-c", 'ulimit -n 256 && "$@" && times >&2', "sh", ...command]);
    const spent = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
    const cpu = spent.reduce((sum, [, minutes, seconds]) => sum + minutes * 60_000 + seconds * 1000, 0);
    return { ms, cpu, stdout, stderr };
  }

  /** The command under that limit, with its JSON result and its peak memory. */
  async function limitedAgentpack(...args) {
    const { ms, cpu, stdout, stderr } = await limited(process.execPath, "--require", PEAK, BIN, "--json", ...args);
    return { ms, cpu, megabytes: (/^peak (\d+)$/m.exec(stderr)[1] * 1024) / 1e6, json: JSON.parse(stdout) };
  }

  return {
    root,
    env,
    node,
    start,
    limited,
    limitedAgentpack,
    git: (...args) =>
      execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 }),
    agentpack: (...args) => node([BIN, ...args]),
    json: async (...args) => JSON.parse((await node([BIN, "--json", ...args])).stdout),
    hook: (client, payload) => timed(process.execPath, [BIN, "hook", client], JSON.stringify(payload)),
    startAgentpack: (...args) => start([BIN, ...args]),
    startServer: () => start([BIN, "mcp"]),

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

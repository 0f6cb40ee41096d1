import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const PICOMATCH = dirname(createRequire(import.meta.url).resolve("picomatch/package.json"));
const SOURCE = ["LICENSE", "README.md", "package.json", "index.js", "posix.js", "lib"];

function quote(word) {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

const echo = (args) => process.stdout.write(`\n$ agentpack ${args.map(quote).join(" ")}\n`);

/** Commits a copy of the installed picomatch under `scratch`, and returns what an agent can do there. */
export function openProject(scratch, bin) {
  const cwd = join(scratch, "picomatch");
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: join(scratch, "home"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  const read = (path) => readFileSync(join(cwd, path), "utf8");

  mkdirSync(env.HOME);
  for (const name of SOURCE) cpSync(join(PICOMATCH, name), join(cwd, name), { recursive: true });
  git("init", "-b", "main");
  git("add", "-A");
  git("-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "-m", "Import picomatch");

  function write(path, text) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }

  function aroundOnly(path, text) {
    const parts = read(path).split(text);
    assert.equal(parts.length, 2, `${path} should have exactly one of: ${text}`);
    return parts;
  }

  return {
    write,
    replace: (path, from, to) => write(path, aroundOnly(path, from).join(to)),

    /** `path:from-to` for the `count` lines that start at `text`. */
    lines(path, text, count) {
      const from = aroundOnly(path, text)[0].split("\n").length;
      return `${path}:${from}-${from + count - 1}`;
    },

    /** Runs the built command in view, and checks how it ends and what it shows. */
    async agentpack(args, { exit = 0, shows = [] } = {}) {
      echo(args);
      const child = spawn(process.execPath, [bin, ...args], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
      let output = "";
      for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (text) => {
          output += text;
          process[name].write(text);
        });
      }
      const [code] = await once(child, "close");
      assert.ok(code === exit, `agentpack ${args[0]} should exit with ${exit}, not ${code}`);
      for (const pattern of shows) assert.match(output, pattern, `agentpack ${args[0]} should show ${pattern}`);
    },

    /** Calls one tool of a new server process, and shows its reply. */
    async callTool(name, input) {
      echo(["mcp"]);
      const client = new Client({ name: "demo", version: "1" });
      try {
        await client.connect(new StdioClientTransport({ command: process.execPath, args: [bin, "mcp"], cwd, env }));
        const { content, isError } = await client.callTool({ name, arguments: input });
        const reply = content.map(({ text }) => text).join("\n");
        process.stdout.write(`${reply.trimEnd()}\n`);
        assert.ok(!isError, `${name} returned an error`);
        return reply;
      } finally {
        await client.close();
      }
    },
  };
}

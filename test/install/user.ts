import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { cleanEnv, tempDir, tempRepo } from "#kit";

const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

export const run = (cwd, env, program, ...args) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 28 }).then(
    ({ stdout }) => stdout,
    ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`)),
  );

/** npm in a new home. Of the developer's set-up it gets only what reaches the registry, or caches it. */
export function npm(cwd, ...args) {
  const network = /^(npm_config_(registry|cache|store_dir|cafile|.*proxy)|(https?|no)_proxy|node_extra_ca_certs)$/i;
  const env = cleanEnv({
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => network.test(name))),
    HOME: tempDir(),
    // The checkout's own tools must not stand in for missing ones.
    PATH: process.env.PATH.split(delimiter)
      .filter((dir) => !/node_modules.\.bin$/.test(dir))
      .join(delimiter),
    npm_config_userconfig: output("npm", "config", "get", "userconfig"),
    npm_config_globalconfig: output("npm", "config", "get", "globalconfig"),
  });
  return run(cwd, env, "npm", ...args, "--no-audit", "--no-fund");
}

/** A user who has only Node, git, a shell and the programs in this folder. */
export function userWith(bin) {
  const home = tempDir();
  mkdirSync(join(home, "bin"));
  for (const program of ["git", "sh"]) symlinkSync(output("which", program), join(home, "bin", program));
  symlinkSync(process.execPath, join(home, "bin", "node"));
  return cleanEnv({ HOME: home, PATH: [bin, join(home, "bin")].join(delimiter) });
}

/** Sets up a client, hands a task over, and reads it back through the server entry that was written for the client. */
export async function expectHandoff(bin) {
  const env = userWith(bin);
  const repo = tempRepo({ "pay.mjs": "export const charges = 1;\n", "pay.test.mjs": 'import "./pay.mjs";\n' });
  const agentpack = (...args) => run(repo.root, env, "agentpack", ...args);
  await agentpack("install", "claude", "--write");
  await agentpack("task", "start", "Fix the double charge");
  await agentpack("run", "--family", "test", "--", "node", "pay.test.mjs");
  await agentpack("record", "decision", "Charge once for each order id");
  await agentpack("checkpoint", "-m", "Tests pass");
  expect(await agentpack("resume")).toMatch(/passed, fresh/);
  repo.write({ "pay.mjs": "export const charges = 2;\n" });
  const stale = /passed, stale: pay\.mjs changed.*Charge once for each order id/s;
  expect(await agentpack("resume")).toMatch(stale);

  const [entry] = Object.values(JSON.parse(repo.read(".mcp.json")).mcpServers);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ ...entry, cwd: repo.root, env: { ...env, ...entry.env } }));
  try {
    expect((await client.callTool({ name: "load_context" })).content[0].text).toMatch(stale);
    await client.callTool({ name: "note", arguments: { text: "Written over MCP" } });
  } finally {
    await client.close();
  }
  expect(await agentpack("replay")).toContain("Written over MCP");
}

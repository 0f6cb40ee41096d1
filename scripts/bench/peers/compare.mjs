// Agentpack beside other tools that keep notes for agents, on the same records and in turns.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { median } from "../harness.mjs";
import { withSession } from "../mcp.mjs";
import { line } from "../report.mjs";
import { openSandbox } from "../sandbox.mjs";
import { agentpack } from "./agentpack.mjs";
import * as backlog from "./backlog.mjs";
import * as serverMemory from "./server-memory.mjs";

export { longTask as fixture } from "../project/long-task.mjs";

const PEERS = [backlog, serverMemory];
const RECORDS = 10_000;
/** Few, because some of these take seconds. */
const MAX_RUNS = 3;

/** Installs with the caller's npm settings, which may name a registry. No install script runs. */
function install(dir) {
  const flags = ["--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
  execFileSync("npm", ["install", ...flags, ...PEERS.map(({ spec }) => spec)], { cwd: dir, stdio: "pipe" });
  return join(dir, "node_modules");
}

async function openAll(project) {
  const scratch = (name) => mkdtempSync(join(project.root, "..", `${name}-`));
  const modules = install(scratch("peers"));
  const { events } = await project.json("replay", "--limit", String(RECORDS));
  const records = events.map(({ text, reason, type }) => [text || type, reason].filter(Boolean).join(" "));
  const tools = [agentpack(project)];
  for (const peer of PEERS) tools.push(await peer.open(openSandbox(scratch("peer")), modules, records));
  return tools;
}

/** Keeps every tool's server running while `work` gets their sessions. */
function withSessions([tool, ...others], work, sessions = []) {
  if (!tool) return work(sessions);
  return withSession(tool.startServer, (session) => withSessions(others, work, [...sessions, session]));
}

/** The milliseconds of a search or a read, which must give back what was written. */
function found(word, { ms, stdout, text = stdout }) {
  // Some replies repeat the query, so the proof is the record's other half.
  assert.ok(text.includes(`${word}-kept`), `the record should be found: ${text.slice(0, 300)}`);
  return ms;
}

export async function table(project, asked) {
  const runs = Math.min(asked, MAX_RUNS);
  const tools = await openAll(project);
  const rows = new Map();
  const baselines = [];

  /** Each round, every tool writes a record with a new word and looks for it. `turn` gives the times by row. */
  async function rounds(warmUp, turn) {
    for (let round = 0; round < warmUp + runs; round++) {
      const [word, text] = [project.id(), project.prose()];
      for (const [index, tool] of tools.entries()) {
        baselines.push((await project.node(["-e", "0"])).ms);
        const times = await turn({ tool, index, word, record: [`${word}-kept`, text] });
        for (const [row, ms] of round < warmUp ? [] : Object.entries(times)) {
          if (!rows.has(row))
            rows.set(
              row,
              Array.from(tools, () => []),
            );
          rows.get(row)[index].push(ms);
        }
      }
    }
  }

  // Ours is the only command that keeps an index, which a first search builds.
  await project.agentpack("search", "index");
  await rounds(0, async ({ tool: { command, startServer }, word, record }) => ({
    ...(command && {
      "command: write": (await command.write(...record)).ms,
      "command: search": found(word, await command.search(word)),
    }),
    "MCP: initialize": await withSession(startServer, ({ initialize }) => initialize),
  }));
  await withSessions(tools, (sessions) =>
    rounds(1, async ({ tool, index, word, record }) => {
      const { call } = sessions[index];
      const written = await call(...tool.tools.write(...record));
      return {
        "MCP: write": written.ms,
        "MCP: search": found(word, await call(...tool.tools.search(word))),
        "MCP: read one": found(word, await call(...tool.tools.read(written.text))),
      };
    }),
  );

  const baseline = median(baselines);
  const cell = (times) => (times.length > 0 ? (median(times) / baseline).toFixed(2) : "-").padStart(15);
  return [
    `\nBeside ${PEERS.map(({ spec }) => spec).join(" and ")}, each with ${RECORDS} records.`,
    `Medians of ${runs} runs, as multiples of node -e 0 (${baseline.toFixed(1)} ms).\n`,
    line("", ...tools.map(({ name }) => name.padStart(15))),
    ...[...rows].map(([name, times]) => line(name, ...times.map(cell))),
  ];
}

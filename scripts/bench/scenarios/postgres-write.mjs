import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { startPostgres } from "../../postgres.mjs";
import { median } from "../harness.mjs";

const WRITER = fileURLToPath(new URL("../../../packages/store-postgres/test/writer.mjs", import.meta.url));
const WRITES = 2000;

export async function fixture({ git, agentpack }) {
  git("init", "-b", "main");
  await agentpack("init", "--gitignore", "local");
  return { description: `PostgreSQL on 127.0.0.1: durable writes a second, of ${WRITES} shared out among processes` };
}

/** From when all are connected until the last has ended. */
async function rate(cwd, writers, argsOf) {
  const children = Array.from({ length: writers }, (_, at) =>
    spawn(process.execPath, [WRITER, ...argsOf(at)], { cwd, env: {}, stdio: ["pipe", "pipe", "inherit"] }),
  );
  await Promise.all(children.map(({ stdout }) => once(stdout, "data")));
  const start = performance.now();
  for (const { stdin } of children) stdin.write("\n");
  for (const [code] of await Promise.all(children.map((child) => once(child, "close")))) assert.equal(code, 0);
  return (WRITES * 1000) / (performance.now() - start);
}

export async function table({ root }, runs) {
  const { url, stop } = await startPostgres();
  const sql = (text) => execFileSync("psql", ["-XAtc", text, url], { encoding: "utf8" }).trim();
  const line = (...cells) => cells.map((cell) => String(cell).padStart(16)).join("");
  const lines = ["", line("writers", "one project", "a project each", "plain inserts")];
  try {
    sql("create table plain (body text)");
    let written = 0;
    for (const writers of [1, 4, 8]) {
      const rates = [[], [], []];
      for (let round = 0; round < Math.min(runs, 3); round++) {
        const [project, count] = [`${writers}-${round}`, `${WRITES / writers}`];
        rates[0].push(await rate(root, writers, (at) => [url, project, `w${at}`, count]));
        rates[1].push(await rate(root, writers, (at) => [url, `${project}-${at}`, `w${at}`, count]));
        rates[2].push(await rate(root, writers, (at) => [url, project, `w${at}`, count, "plain"]));
        written += WRITES;
        assert.equal(sql("select count(*) from agentpack.events"), `${2 * written}`);
        assert.equal(sql("select count(*) from plain"), `${written}`);
      }
      lines.push(line(writers, ...rates.map((all) => Math.round(median(all)))));
    }
    return lines;
  } finally {
    await stop();
  }
}

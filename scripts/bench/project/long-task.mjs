import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { growHistory } from "./history.mjs";
import { installedFiles } from "./installed.mjs";
import { material } from "./material.mjs";
import { transcripts } from "./past-chats.mjs";
import { commitTree } from "./tree.mjs";

const TITLE = "Move the packages to one module format";
const OBJECTIVE = "Every package loads as an ES module, with its public API unchanged";
const FAMILIES = ["test", "lint", "typecheck", "build"];
const EARLIER_RUNS = 8;
const PAST_CHATS = 50;

const spread = (list, count) => Array.from({ length: count }, (_, i) => list[Math.floor((i * list.length) / count)]);

/** Asks the product what it sees, so that no scenario runs on less than is described. */
async function verify({ json }, { events, sources, changed }) {
  assert.equal((await json("replay", "--limit", "0")).events.filter(({ type }) => type !== "source").length, events);
  const seen = (await json("source", "status")).sources;
  assert.equal(seen.length, sources);
  assert.equal(seen.filter(({ status }) => status === "changed").length, changed);
  const { evidence } = await json("evidence", "list", "--brief");
  assert.deepEqual(
    evidence.map(({ freshness }) => freshness),
    FAMILIES.map(() => "stale"),
  );
}

/** A repository with one long task, in which sources and checks have gone stale. */
export async function longTask(sandbox, { files = 2000, events = 10_000, sources = 200, changed = 20 } = {}) {
  const { root, agentpack, json, withServer } = sandbox;
  const installed = installedFiles();
  const random = material(installed, "agentpack");
  const { paths, bytes } = commitTree(sandbox, installed, files);
  const scripts = paths.filter((path) => /\.[cm]?[jt]s$/.test(path));
  const edit = (path) => appendFileSync(join(root, path), `\n// ${random.prose()}\n`);
  const checked = paths.find((path) => path.endsWith(".cjs"));
  const check = (family, i) =>
    agentpack("run", "--family", family, "--", "node", `--title=${family}-${i}`, "--check", checked);

  await agentpack("init", "--gitignore", "local");
  const { turns } = transcripts(sandbox, PAST_CHATS, paths);
  assert.equal((await json("import", "--all")).turns, turns);
  const lists = ["--constraint", random.prose(), "--write-scope", "packages", "--next", random.prose()];
  const { passport } = await json("task", "start", TITLE, "--objective", OBJECTIVE, ...lists);
  for (let i = 0; i < EARLIER_RUNS; i++) {
    edit(random.pick(scripts));
    await check(FAMILIES[i % FAMILIES.length], i);
  }

  // The last two events are real writes, which also bring the views up to date.
  growHistory({ root, task: passport.id, paths, count: events - 2 }, random);
  await agentpack("checkpoint", "-m", random.prose());
  await check("test", 0);

  const studied = spread(scripts, sources);
  await withServer(async (callTool) => {
    for (const path of studied) await callTool("record_source", { path, summary: random.prose(2) });
  });
  spread(studied, changed).forEach(edit);
  await verify(sandbox, { events, sources, changed });

  const tree = `${files} files (${(bytes / 2 ** 20).toFixed(1)} MiB)`;
  return {
    description: `${tree}, ${turns} turns, one task with ${events} events, ${sources} sources (${changed} changed), stale checks`,
    title: TITLE,
    edited: scripts.find((path) => !studied.includes(path)),
    objective: OBJECTIVE,
    prose: random.prose,
    id: random.id,
  };
}

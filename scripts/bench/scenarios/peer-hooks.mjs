// One scripted chat through context-mode's hooks and ours, in one run with no network.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "../harness.mjs";
import { FACTS, FILES, TURNS } from "../peers/chat-script.mjs";
import * as contextMode from "../peers/context-mode.mjs";
import { commitAll } from "../project/tree.mjs";
import { line } from "../report.mjs";
import { openSandbox } from "../sandbox.mjs";

export const peer = true;

const PLAYER = fileURLToPath(new URL("../peers/play-chat.mjs", import.meta.url));
const MAX_RUNS = 3;

export const fixture = function scriptedChat() {
  const calls = TURNS.flatMap(({ steps }) => steps).length;
  return { description: `One chat of ${TURNS.length} turns and ${calls} tool calls, beside ${contextMode.spec}` };
};

/** A new copy of the project, with a HOME and a temporary folder of its own. */
function newProject(beside) {
  const sandbox = openSandbox(mkdtempSync(join(beside, "..", "shop-")));
  const { root, git } = sandbox;
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  commitAll(sandbox, Object.keys(FILES).length);
  git("config", "user.name", "bench");
  git("config", "user.email", "bench@example.invalid");
  const TMPDIR = mkdtempSync(join(root, "..", "tmp-"));
  return { ...sandbox, env: { ...sandbox.env, TMPDIR, npm_config_update_notifier: "false" } };
}

async function play({ root, limited }, installed) {
  const [ours, theirs] = [newProject(root), newProject(root)];
  await ours.agentpack("init", "--gitignore", "local");
  await ours.agentpack("install", "claude", "--write");
  const { hooks } = JSON.parse(readFileSync(join(ours.root, ".claude", "settings.local.json"), "utf8"));
  const plugin = contextMode.hooksOf(installed);
  const tools = [
    { name: "agentpack", root: ours.root, hooks, env: ours.env },
    { name: "context-mode", root: theirs.root, hooks: plugin.hooks, env: { ...theirs.env, ...plugin.env } },
  ];
  return JSON.parse((await limited("unshare", "-rn", process.execPath, PLAYER, JSON.stringify(tools))).stdout);
}

export async function table(project, asked) {
  const installed = contextMode.install();
  // The first play lets each tool fill what it keeps between projects.
  await play(project, installed);
  const plays = [];
  while (plays.length < Math.min(asked, MAX_RUNS)) plays.push(await play(project, installed));

  const baseline = median(plays.flatMap(({ baselines }) => baselines));
  const { tools } = plays.at(-1);
  const multiple = (times) => (median(times) > 0 ? (median(times) / baseline).toFixed(2) : "no hook");
  const each = (figure) => tools.map((_, at) => multiple(plays.flatMap((one) => figure(one.tools[at].times))));
  const sum = (times) =>
    Object.values(times)
      .flat()
      .reduce((a, b) => a + b);
  const rows = Object.keys(tools[0].times).map((row) => [row, ...each((times) => times[row])]);
  const lacking = (text) => Object.keys(FACTS).filter((fact) => !FACTS[fact].test(text));
  const count = Object.keys(FACTS).length;
  const occasions = Object.keys(tools[0].told);
  const cells = (text) => [String(text.length), `${count - lacking(text).length} of ${count}`];
  writeFileSync(join(project.root, "told.json"), JSON.stringify(tools.map(({ name, told }) => ({ name, told }))));
  return [
    `The agent's wait, as multiples of node -e 0 (${baseline.toFixed(1)} ms). Medians over ${plays.length} plays.\n`,
    line("".padEnd(22), ...tools.map(({ name }) => name)),
    ...[...rows, ["the whole chat", ...each(sum)]].map(([row, ...times]) => line(row.padEnd(22), ...times)),
    "\nWhat the hooks tell the agent unasked, in characters and facts. With --keep, the texts are in told.json.\n",
    line("".padEnd(22), ...tools.flatMap(({ name }) => [name, "facts"])),
    ...occasions.map((when) => line(when.padEnd(22), ...tools.flatMap(({ told }) => cells(told[when])))),
    "",
    ...tools.map(
      ({ name, told }) =>
        `After compaction, ${name} lacks: ${lacking(told["after compaction"]).join(", ") || "nothing"}.`,
    ),
    "context-mode starts a new chat clean by design. Both tools can also be searched, which is not counted.",
  ];
}

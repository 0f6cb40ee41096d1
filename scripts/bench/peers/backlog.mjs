import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const spec = "backlog.md@1.52.0";

/** One task for each record: the first made by its command, and the others copies of that file. */
export async function open({ root, git, node, start }, modules, records) {
  const bin = join(modules, "backlog.md", "cli.js");
  const backlog = (...args) => node([bin, ...args]);
  git("init", "-b", "main");
  // Its fastest setting, which also keeps it off the network: no other branches, no remotes.
  const local = ["--check-branches", "false", "--include-remote", "false"];
  await backlog("init", "bench", "--defaults", "--integration-mode", "none", ...local);
  await backlog("task", "create", "Record 1", "--description", "TEXT");

  const folder = join(root, "backlog", "tasks");
  const [first] = readdirSync(folder);
  const template = readFileSync(join(folder, first), "utf8");
  records.forEach((text, index) => {
    const renumber = (model) => model.replace(/\b(task-|Record[ -]|ordinal: )1/gi, (_, lead) => lead + (index + 1));
    writeFileSync(
      join(folder, renumber(first)),
      renumber(template).replace("TEXT", () => text),
    );
  });
  const { stdout } = await backlog("task", "view", `TASK-${records.length}`, "--plain");
  assert.ok(stdout.includes(`Record ${records.length}`), "backlog.md should read the copies");
  assert.equal(readdirSync(folder).length, records.length);

  return {
    name: "backlog.md",
    command: {
      write: (word, text) => backlog("task", "create", word, "--description", text, "--plain"),
      search: (word) => backlog("search", word, "--plain"),
    },
    startServer: () => start([bin, "mcp", "start"]),
    tools: {
      write: (word, text) => ["task_create", { title: word, description: text }],
      search: (word) => ["task_search", { query: word }],
      read: (written) => ["task_view", { id: /Task (TASK-\d+)/.exec(written)[1] }],
    },
  };
}

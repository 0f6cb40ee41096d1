import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parkTasks } from "./many-tasks.mjs";
import { commitAll } from "./tree.mjs";

const FILES = 100_000;
const TASKS = 500;
const PER_FOLDER = 100;

/** Very many small files and many tasks. Contents repeat, which keeps the set-up short. */
export async function wideProject(sandbox) {
  const { root, agentpack } = sandbox;
  for (let folder = 0; folder < FILES / PER_FOLDER; folder++) {
    const dir = join(root, "packages", `p${Math.floor(folder / 25)}`, `m${folder}`);
    mkdirSync(dir, { recursive: true });
    for (let file = 0; file < PER_FOLDER; file++) {
      writeFileSync(join(dir, `f${file}.js`), `export const value = ${file === 0 ? folder : file};\n`);
    }
  }
  const paths = commitAll(sandbox, FILES);
  await agentpack("init", "--gitignore", "local");
  await parkTasks(sandbox, TASKS - 1);
  await agentpack("task", "start", "The task in hand", "--write-scope", "packages");
  await agentpack("checkpoint", "-m", "Before the chat");
  return {
    description: `${FILES.toLocaleString("en")} small files with a snapshot, ${TASKS} tasks`,
    edited: paths[FILES / 2],
  };
}

// node writer.mjs <url> <project> <name> <count> [plain]: writes notes through the built packages, and prints the text
// of each once it is acknowledged. It waits for a line on stdin first. With `plain`, it inserts rows instead.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createPack, memoryWorkspace } from "@agentpack/core";
import { locate } from "@agentpack/store-fs";
import pg from "pg";
import { postgresStore } from "../dist/index.js";

const [url, project, name, count, plain] = process.argv.slice(2);
const pack = createPack({ store: postgresStore(await locate("."), { url, project }), workspace: memoryWorkspace() });
const pool = new pg.Pool({ connectionString: url, allowExitOnIdle: true });
const insert = (text) => pool.query({ name: "insert", text: "insert into plain values ($1)", values: [text] });
const write = plain ? insert : (text) => pack.note({ text, key: text });

await (plain ? pool.query("select") : pack.listTasks());
writeSync(1, "ready\n");
await once(process.stdin, "data");
process.stdin.destroy();
for (let at = 0; at < Number(count); ) {
  try {
    await write(`${name} ${at}`);
    writeSync(1, `${name} ${at++}\n`);
  } catch (error) {
    if (error.code !== "io") throw error;
    writeSync(1, "failed\n");
    await setTimeout(200);
  }
}

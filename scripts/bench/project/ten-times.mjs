import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { openSandbox } from "../sandbox.mjs";
import { longTask } from "./long-task.mjs";

/** The long task with ten times the events, and as `usual` the same with its usual number. */
export async function tenTimes(sandbox) {
  const other = openSandbox(mkdtempSync(join(sandbox.root, "..", "usual-")));
  const [long, usual] = await Promise.all([longTask(sandbox, { events: 100_000 }), longTask(other)]);
  return { ...long, usual: { ...other, ...usual } };
}

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const COUNT = 1000;

/** One task made with the command and parked, and copies of its ledger under other ids and titles. Gives the title. */
export async function parkTasks({ root, agentpack, json }, count) {
  const title = "Retry failed payments";
  const { passport } = await json(
    ...["task", "start", title, "--objective", "A payment that times out is sent again, and is never charged twice"],
    ...["--constraint", "Keep the public API as it is", "--write-scope", "src/payments", "--tag", "billing"],
    ...["--next", "Add an idempotency key to each request", "--next", "Cover the timeout with a test"],
  );
  await agentpack("note", "The gateway drops idle connections after 30 seconds");
  await agentpack("task", "park");

  const tasks = join(root, ".agentpack", "tasks");
  const ledger = readFileSync(join(tasks, passport.id, "events.jsonl"), "utf8");
  for (let n = 1; n < count; n++) {
    const folder = join(tasks, `${passport.id}${n}`);
    mkdirSync(folder);
    const copy = ledger.replace(title, `${title} ${n}`).replaceAll('{"id":"', `{"id":"c${n}`);
    writeFileSync(join(folder, "events.jsonl"), copy);
  }
  // The first listing writes each task's passport.
  await agentpack("task", "list");
  return title;
}

export async function manyTasks(sandbox) {
  const { root, git, agentpack } = sandbox;
  git("init", "-b", "main");
  writeFileSync(join(root, "README.md"), "# demo\n");
  await agentpack("init");
  const title = await parkTasks(sandbox, COUNT);
  await agentpack("task", "start", "The task in hand");
  return {
    description: `${COUNT.toLocaleString("en")} parked tasks and an active one; each round adds another.`,
    title,
    count: COUNT,
  };
}

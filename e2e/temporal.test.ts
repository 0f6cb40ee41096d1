import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { cleanEnv, FULL, folder, tempDir, tempRepo } from "#kit";
import { freePort, startPostgres } from "../scripts/postgres.mjs";

const example = (file: string) => fileURLToPath(new URL(`../examples/temporal/${file}`, import.meta.url));
const installed = spawnSync("temporal", ["--version"]).status === 0;
const PATIENT = { timeout: 120_000, interval: 200 };

/** Starts a process that ends with the test, and keeps what it prints. */
function launch(program: string, args: string[], cwd: string, env: object) {
  const child = spawn(program, args, { cwd, env: cleanEnv(env), stdio: ["ignore", "pipe", "pipe"] });
  const running = { child, stdout: "", stderr: "", ended: once(child, "close") };
  for (const stream of ["stdout", "stderr"] as const) child[stream].on("data", (chunk) => (running[stream] += chunk));
  onTestFinished(async ({ task }) => {
    child.kill("SIGKILL");
    await running.ended;
    if (task.result?.state === "fail") console.error(`${args.join(" ")} in ${cwd}\n${running.stderr.slice(-4000)}`);
  });
  return running;
}

async function startServer() {
  const [HOME, port] = [tempDir(), await freePort()];
  const env = { HOME, TEMPORAL_ADDRESS: `127.0.0.1:${port}` };
  const cli = (...args: string[]) => execFileSync("temporal", args, { env: cleanEnv(env), stdio: "pipe" }).toString();
  launch("temporal", ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", `${port}`], HOME, { HOME });
  await vi.waitFor(() => cli("operator", "namespace", "describe", "--namespace", "default"), PATIENT);
  return { env, cli };
}

test.skipIf(!installed && !process.env.CI).for(FULL ? ["plain files", "PostgreSQL"] : ["PostgreSQL"])(
  "on %s, a worker is killed mid-activity, one in another clone finishes, and a rerun writes nothing twice",
  async (store) => {
    expect(installed, "`temporal` is not on PATH. See docs/temporal.md for how to install it.").toBe(true);
    const origin = tempRepo();
    origin.git("clone", "--bare", ".", "../remote.git");
    const [a, b] = ["a", "b"].map((name) => {
      origin.git("clone", "../remote.git", `../${name}`);
      return folder(origin.path("..", name));
    });
    const { env, cli } = await startServer();
    const database = store === "PostgreSQL" ? await startPostgres() : undefined;
    if (database) {
      onTestFinished(database.stop);
      Object.assign(env, { DATABASE_URL: database.url, FAIL_ONCE: "1" });
    }
    const node = (file: string, cwd: string, more = {}) =>
      launch(process.execPath, [example(file)], cwd, { ...env, ...more });

    const first = node("worker.js", a.root, { THINK_SECONDS: "600" });
    const workflow = node("start.js", origin.root);
    await vi.waitUntil(() => first.stdout.includes("Thinking"), PATIENT);
    const second = node("worker.js", b.root);
    await vi.waitUntil(() => second.stderr.includes("RUNNING"), PATIENT);
    first.child.kill("SIGKILL");
    expect((await workflow.ended)[0]).toBe(0);

    const { task, outcome } = JSON.parse(workflow.stdout);
    expect(outcome).toBe("passed");
    expect(b.read("greet.mjs")).toBe(a.read("greet.mjs"));
    expect(a.read("greet.test.mjs")).toBe("// to do\n");
    const records = (clone) =>
      clone
        .json("replay", "--task", task, "--limit", "0")
        .events.filter(({ type }) => ["task-created", "decision", "note", "evidence", "checkpoint"].includes(type))
        .filter((event) => event.task === task && event.kind !== "auto" && event.kind !== "safety")
        .map(({ text }) => text);
    const expected = [
      "Add a greeting",
      "Take the name as an argument",
      "Testing with node:test",
      "One test is enough",
      "node --test greet.test.mjs: passed",
      "Greeting written; tests passed",
    ];
    const history = (...more) =>
      JSON.parse(cli("workflow", "show", "--workflow-id", "greet", "--output", "json", ...more));
    const started = history().events[0].workflowExecutionStartedEventAttributes;
    expect(started.attempt).toBe(database ? 2 : 1);
    const { events } = history("--run-id", started.firstExecutionRunId);
    cli("workflow", "reset", "--workflow-id", "greet", "--type", "FirstWorkflowTask", "--reason", "Once more");
    expect(cli("workflow", "result", "--workflow-id", "greet")).toContain(task);

    // The killed worker had written the note too, and never pushed it. What is in the database is in neither clone.
    if (database) expect([a, b].flatMap((clone) => clone.json("task", "list").tasks)).toEqual([]);
    else expect([records(a), records(b)]).toEqual([expected.slice(0, 3), expected]);
    a.ok("bundle", "pull", "origin", "--write");
    expect(records(a)).toEqual(expected);
    for (const clone of database ? [a] : [a, b]) {
      const resume = clone.ok("resume", "--task", task);
      for (const text of [task, "Add a greeting", "One test is enough", "Review and commit"])
        expect(resume).toContain(text);
    }

    const retried = events
      .map((event) => event.activityTaskStartedEventAttributes)
      .filter((start) => start?.attempt > 1);
    expect(retried.map(({ identity }) => Number.parseInt(identity, 10))).toContain(second.child.pid);
    const payloads = events
      .flatMap((event) => Object.values(event))
      .flatMap((attributes) => [...(attributes.input?.payloads ?? []), ...(attributes.result?.payloads ?? [])])
      .map(({ data = "" }) => Buffer.from(data, "base64").toString());
    expect(payloads.join()).toContain(task);
    expect(payloads.join()).not.toContain("Hello");
    expect(Math.max(...payloads.map(({ length }) => length))).toBeLessThan(512);
  },
);

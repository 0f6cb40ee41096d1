import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { isRunning } from "./kit.ts";
import { type StandIn, standIn } from "./stand-in.ts";

const PATIENTLY = { timeout: 60_000 };

/** An agent whose children ignore SIGTERM and hold its pipes: one with no variables, one in a session, one a daemon. */
const withChildren = (then: string) =>
  standIn(`
    const stubborn = 'process.on("SIGTERM", () => {}); require("fs").writeSync(3, process.pid + " "); setTimeout(() => {}, 110000)';
    const daemon = 'require("child_process").spawn(process.execPath, ["-e", process.argv[1]], { detached: true, stdio: [0, 1, 2, 3] }).unref()';
    const start = (args, options) => new Promise((resolve) =>
      spawn(process.execPath, ["-e", ...args], { stdio: [0, 1, 2, "pipe"], ...options }).stdio[3].once("data", resolve));
    process.on("SIGTERM", () => {});
    Promise.all([start([stubborn], { env: {} }), start([stubborn], { detached: true }), start([daemon, stubborn])]).then((pids) => {
      fs.writeFileSync("new", pids.join("") + process.pid + " " + process.ppid);
      fs.renameSync("new", "pids");
      ${then}
    });`);

/** The three children, the agent and its watchdog. */
async function family(agent: StandIn) {
  await expect.poll(() => existsSync(agent.path("pids")), PATIENTLY).toBe(true);
  const pids = agent.read("pids").split(" ").map(Number);
  expect(pids).toHaveLength(5);
  return pids;
}

test("children that an agent leaves behind end with it, and do not hold up its answer", async () => {
  const agent = withChildren(`answer("Done."); process.exit();`);

  expect(await agent.run()).toMatchObject({ answer: "Done." });
  expect((await family(agent)).filter(isRunning)).toEqual([]);
});

test("an abort rejects with its reason, once every process is gone", async () => {
  const agent = withChildren("hang()");
  const { child, settled } = agent.start();
  const pids = await family(agent);
  expect(pids.filter(isRunning)).toEqual(pids);

  child.kill("SIGTERM");

  expect((await settled)?.error).toEqual({ message: "stopped by the user" });
  expect(pids.filter(isRunning)).toEqual([]);
});

test("nothing outlives a pipeline whose whole process group is killed", async () => {
  const agent = withChildren("hang()");
  const { child } = agent.start();
  const pids = await family(agent);

  process.kill(-Number(child.pid), "SIGKILL");

  await expect.poll(() => pids.filter(isRunning), PATIENTLY).toEqual([]);
  expect(readdirSync(agent.path("tmp"))).toEqual([]);
});

test("if the watchdog is killed, the pipeline ends the agent itself", async () => {
  const agent = withChildren("hang()");
  const { settled } = agent.start();
  const pids = await family(agent);

  process.kill(Number(pids.at(-1)), "SIGKILL");

  expect((await settled)?.error?.code).toBe("agent-failed");
  expect(pids.filter(isRunning)).toEqual([]);
});

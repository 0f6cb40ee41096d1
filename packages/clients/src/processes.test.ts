import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { folder, tempDir } from "#kit";
import { isRunning } from "./processes.ts";

/** A stand-in for a client, which runs its hook through a shell and then waits. */
async function client() {
  const dir = folder(tempDir());
  const source = fileURLToPath(new URL("processes.ts", import.meta.url));
  buildSync({ entryPoints: [source], format: "esm", outfile: dir.path("processes.mjs") });
  dir.write({
    "hook.mjs": 'import { clientProcess } from "./processes.mjs"; console.log(await clientProcess());',
    "client.cjs": `require("child_process").execSync('"${process.execPath}" hook.mjs; true', { stdio: "inherit" }); setInterval(() => {}, 1000);`,
  });
  const child = spawn(process.execPath, ["client.cjs"], { cwd: dir.root });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, name: String(await once(child.stdout, "data")).trim() };
}

test.skipIf(process.platform === "win32")(
  "a client is running until it is killed, and only on this machine",
  async () => {
    const { child, name } = await client();
    const [scope, pid, since] = name.split(":");
    expect([Number(pid), await isRunning(name)]).toEqual([child.pid, true]);
    // Its id, when another process has it.
    expect(await isRunning(`${scope}:${pid}:${since}1`)).toBe(false);
    for (const foreign of [`elsewhere:${pid}:${since}`, "", `${scope}:0:1`])
      expect(await isRunning(foreign)).toBeNull();
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(await isRunning(name)).toBe(false);
  },
);

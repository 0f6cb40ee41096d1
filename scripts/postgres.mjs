import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";
const PASSWORD = "scratch-password";
const NOBODY = 65534;

const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((one) => join(DEBIAN, one, "bin"))];

/** The folder of PostgreSQL's server programs, if they are installed. */
export const POSTGRES = folders.find((folder) => existsSync(join(folder, "initdb")));

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** A scratch server on 127.0.0.1, with PostgreSQL's own settings for durability. */
export async function startPostgres() {
  if (!POSTGRES) throw new Error("PostgreSQL's server is not installed. Put the folder of `initdb` on PATH.");
  const [cwd, port] = [mkdtempSync(join(tmpdir(), "agentpack-postgres-")), await freePort()];
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(cwd, NOBODY, NOBODY);
  const options = { cwd, env: { LC_ALL: "C" }, ...user };
  writeFileSync(join(cwd, "password"), PASSWORD, { mode: 0o644 });
  const init = "-D data -U agentpack --pwfile password -A scram-sha-256 -E UTF8 --no-sync";
  execFileSync(join(POSTGRES, "initdb"), init.split(" "), { ...options, stdio: "pipe" });

  let server;
  let ended;
  const start = () =>
    new Promise((resolve, reject) => {
      const args = ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", ""];
      server = spawn(join(POSTGRES, "postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
      let log = "";
      server.stderr.on("data", (chunk) => {
        log = (log + chunk).slice(-4000);
        if (log.includes("ready to accept connections")) resolve();
      });
      ended = once(server, "close").then(() => reject(new Error(`PostgreSQL ended:\n${log}`)));
    });
  /** At once and without a checkpoint, so that the next start recovers from the log. */
  const crash = () => {
    server.kill("SIGQUIT");
    return ended;
  };
  process.once("exit", crash);
  await start();
  return {
    url: `postgres://agentpack:${PASSWORD}@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async stop() {
      process.off("exit", crash);
      await crash();
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}

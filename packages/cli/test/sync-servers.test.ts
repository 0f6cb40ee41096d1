import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { userInfo } from "node:os";
import { delimiter, dirname } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { BIN, cleanEnv, folder, tempDir } from "#kit";
import { machines } from "./bundle-kit.ts";
import { filesOf, shelvesOf, takeOnlyBranches } from "./sync-kit.ts";

const PAGE = readFileSync(new URL("../../../docs/guides/change-machines.md", import.meta.url), "utf8");
const SSHD = spawnSync("sh", ["-c", "command -v sshd"], { encoding: "utf8" }).stdout?.trim();

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Git's own smart HTTP, behind a password. */
async function overHttp(remote) {
  const received = { bytes: 0 };
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.headers.authorization !== `Basic ${btoa("dev:letmein")}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [path, query = ""] = request.url.split("?");
    if (path.endsWith("receive-pack")) received.bytes += body.length;
    const env = cleanEnv({
      ...{ GIT_PROJECT_ROOT: dirname(remote.root), GIT_HTTP_EXPORT_ALL: "1", REMOTE_USER: "dev" },
      ...{ PATH_INFO: path, QUERY_STRING: query, REQUEST_METHOD: request.method },
      ...{ CONTENT_TYPE: request.headers["content-type"], GIT_PROTOCOL: request.headers["git-protocol"] },
    });
    const reply = execFileSync("git", ["http-backend"], { env, input: body, stdio: "pipe" });
    const end = reply.indexOf("\r\n\r\n");
    const headers = reply.subarray(0, end).toString().split("\r\n");
    response.writeHead(200, Object.fromEntries(headers.map((line) => line.split(": ")))).end(reply.subarray(end + 4));
  });
  const settings = '[credential]\nhelper = "!f() { echo username=dev; echo password=letmein; }; f"\n';
  return { url: `http://127.0.0.1:${await listening(server)}/remote.git`, settings, received };
}

/** OpenSSH with keys of its own, started for each connection. */
async function overSsh(remote) {
  const keys = folder(tempDir());
  for (const name of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", keys.path(name)]);
  keys.write({
    sshd_config: `HostKey ${keys.path("host")}\nAuthorizedKeysFile ${keys.path("user.pub")}\nStrictModes no\nPasswordAuthentication no\nPermitUserRC no\nSetEnv HOME=${keys.root} PATH=${process.env.PATH}\n`,
    known: `test ${keys.read("host.pub")}`,
  });
  const server = createTcpServer({ pauseOnConnect: true }, (socket) => {
    const args = ["-i", "-e", "-f", keys.path("sshd_config")];
    spawn(SSHD, args, { stdio: [socket, socket, "ignore"] }).on("exit", () => socket.destroy());
  });
  const options = `-F /dev/null -i ${keys.path("user")} -o IdentitiesOnly=yes -o HostKeyAlias=test -o UserKnownHostsFile=${keys.path("known")}`;
  const url = `ssh://${userInfo().username}@127.0.0.1:${await listening(server)}${remote.root}`;
  return { url, settings: `[core]\nsshCommand = ssh ${options}\n` };
}

/** A machine with a fresh HOME, which has only git's settings and the installed command. */
function sandbox(settings) {
  const home = folder(tempDir());
  home.write({ ".gitconfig": settings, "bin/agentpack": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(home.path("bin/agentpack"), 0o755);
  const env = cleanEnv({ HOME: home.root, PATH: home.path("bin") + delimiter + process.env.PATH });
  return {
    repo: folder(home.path("repo")),
    // The servers live in this process, so nothing may block it.
    async sh(script) {
      const child = spawn("sh", ["-ec", `exec 2>&1\n[ ! -d repo ] || cd repo\n${script}`], { cwd: home.root, env });
      const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
      expect(code, output).toBe(0);
      return output;
    },
  };
}

test.for([
  { name: "smart HTTP with a credential helper", serve: overHttp },
  { name: "SSH", serve: overSsh },
])("the documented sandbox goes on over $name, where only branches may be pushed", async ({ serve }, { skip }) => {
  skip(serve === overSsh && !SSHD && !process.env.CI);
  const { remote } = machines(0);
  takeOnlyBranches(remote);
  const { url, settings, received } = await serve(remote);
  const [laptop, cloud] = [sandbox(settings), sandbox(settings)];
  await laptop.sh(`git clone ${url} repo; cd repo; git switch -c keys; agentpack init --gitignore local
    agentpack task start "Fix billing"; echo half >src/keys.js; git add -A; git commit -m half`);
  laptop.repo.write({ "src/pay.js": randomBytes(60_000).toString("hex").replace(/.{8}/g, "$&\n") });
  await laptop.sh("agentpack sync origin");
  expect(shelvesOf(remote)).toEqual([expect.stringMatching(/^refs\/heads\/agentpack-sync\/\w+$/)]);
  expect(remote.git("log", "--format=%s", shelvesOf(remote)[0])).toContain("[skip ci]");

  // The install itself has tests of its own.
  const [, setUp] = /## Cloud sandboxes.*?```bash\nnpm install -g .*?\n(.*?)```/s.exec(PAGE);
  expect(await cloud.sh(`git clone --depth=1 ${url} repo; cd repo\n${setUp}`)).toContain("# Task: Fix billing");
  expect(filesOf(cloud.repo)).toEqual(filesOf(laptop.repo));
  if (!received) return;

  expect(received.bytes).toBeGreaterThan(60_000);
  received.bytes = 0;
  await laptop.sh('agentpack note "One more"; echo more >>src/pay.js; agentpack sync origin');
  expect(received.bytes).toBeLessThan(5000);
});

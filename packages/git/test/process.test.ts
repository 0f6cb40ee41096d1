import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { bundle, open } from "./kit.ts";

const built = mkdtempSync(join(tmpdir(), "agentpack-git-"));
let node: Awaited<ReturnType<typeof bundle>>;
beforeAll(async () => {
  chmodSync(built, 0o755);
  node = await bundle(built);
});
afterAll(() => rmSync(built, { recursive: true }));

const attached = (command) => `
  let bytes = 0;
  const exit = await workspace.runner.run({
    command: ${JSON.stringify(command)}, attach: "stdout", onOutput(chunk) { bytes += chunk.length; } });
  console.error(JSON.stringify({ ...exit, bytes, peakKiB: process.resourceUsage().maxRSS }));`;

const resultOf = async (child) => JSON.parse((await text(child.stderr)).trim().split("\n").at(-1));

test("resolving a path loads no hashing, compression or child processes", () => {
  const code = `await workspace.files.resolve("a"); workspace.runner.environment(); await workspace.repository.head();
    console.log(process.moduleLoadList.filter((name) => /^NativeModule (crypto|zlib|child_process)$/.test(name)));`;
  const repo = tempRepo();
  expect(node.run(repo, code).stdout).toBe("[]\n");
  expect(node.run(repo, `await workspace.files.scan(); ${code}`).stdout).toContain("child_process");
});

test("an attached command reads our stdin", () => {
  expect(node.run(folder(tempDir()), attached(["cat"]), { input: "hello" }).stdout).toBe("hello");
});

const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
test.concurrent.for(signals.flatMap((signal) => ["process", "group"].map((target) => [signal, target])))(
  "%s sent to our %s reaches a shell line's child once, and we wait for it",
  async ([signal, target], { expect }) => {
    const program = `let n = 0; const idle = setTimeout(() => {}, 60000);
      process.on("${signal}", () => n++ || setTimeout(() => { console.log("got", n); clearTimeout(idle); }, 500));
      console.log("up");`;
    const line = `ulimit -c 0; "${process.execPath}" -e '${program}'; true`;
    const child = node.start({ root: built }, attached(line), { detached: true });
    await once(child.stdout, "data");
    const output = text(child.stdout);
    process.kill(target === "group" ? -child.pid : child.pid, signal);
    expect(await resultOf(child)).toMatchObject({ signal });
    expect(await output).toBe("got 1\n");
  },
);

test("output passes whole to a reader that starts late, without piling up in memory", async () => {
  const child = node.start(folder(tempDir()), attached("head -c 400000000 /dev/zero"));
  let bytes = 0;
  void setTimeout(1000).then(() => child.stdout.on("data", (chunk) => (bytes += chunk.length)));
  const [result] = await Promise.all([resultOf(child), once(child, "close")]);
  expect([bytes, result.bytes]).toEqual([4e8, 4e8]);
  expect(result.peakKiB).toBeLessThan(250_000);
});

test("when our reader leaves, a command still finishes, and an endless one is cut off", async () => {
  const afterClosing = (command) => {
    const child = node.start(folder(tempDir()), attached(command));
    child.stdout.once("data", () => child.stdout.destroy());
    return resultOf(child);
  };
  expect(await afterClosing("head -c 5000000 /dev/zero; exit 4")).toMatchObject({
    exitCode: 4,
    signal: null,
    bytes: 5e6,
  });
  expect(await afterClosing(["yes"])).toMatchObject({ signal: "SIGPIPE" });
});

test("what cannot be read never looks unchanged, and a pack that cannot be written still scans", () => {
  const repo = folder(tempDir());
  repo.write({ locked: "1", "closed/a": "1" });
  open(repo);
  const asRoot = process.getuid?.() === 0;
  if (asRoot) execFileSync("chown", ["-R", "65534", repo.root]);
  const code = `import { chmodSync, writeFileSync } from "node:fs";
    if (${asRoot}) process.setuid(65534);
    chmodSync("locked", 0o200); chmodSync("closed", 0o300);
    const { fingerprint, skipped } = await workspace.snapshots.take({ maxFileBytes: 9 });
    writeFileSync("locked", "2"); writeFileSync("closed/a", "2");
    const folders = [".agentpack/cache", ".agentpack/shadow.git"];
    for (const dir of folders) chmodSync(dir, 0o500);
    const scan = await workspace.files.scan();
    const refused = await workspace.snapshots.take({ maxFileBytes: 9 }).catch((error) => error.code);
    console.log(JSON.stringify([skipped, await scan.changedSince(fingerprint), await scan.save(), refused]));
    for (const dir of [...folders, "closed"]) chmodSync(dir, 0o700);`;
  expect(JSON.parse(node.run(repo, code, { cwd: repo.root }).stdout)).toEqual([
    ["closed", "locked"].map((path) => ({ path, reason: "unreadable" })),
    ["closed", "locked"].map((path) => ({ path, change: "changed" })),
    false,
    "read-only",
  ]);
});

test("a command without a terminal, and what it started, end when our process is killed", async () => {
  const dir = folder(tempDir());
  execFileSync("mkfifo", [dir.path("held")]);
  const command = "exec 3>held; trap '' TERM; (sleep 100 &); echo running; sleep 100";
  const code = `await workspace.runner.run({ command: ${JSON.stringify(command)}, onOutput: () => console.log("on") });`;
  const child = node.start(dir, code);
  // It ends once no process has the pipe open.
  const held = text(createReadStream(dir.path("held")));
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  expect(await Promise.race([held, setTimeout(30_000, "still running", { ref: false })])).toBe("");
});

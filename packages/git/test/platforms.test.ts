import { chmodSync, existsSync, renameSync, symlinkSync } from "node:fs";
import { locate } from "@agentpack/store-fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openPack, tempRepo } from "#kit";
import { resolvePath } from "../src/files/resolve.ts";
import { reservedIn } from "../src/restore/guard.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

/** Takes the branches that are written for another system. The file system stays this machine's. */
function pretend(value) {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value });
  onTestFinished(() => void Object.defineProperty(process, "platform", real));
}

/** Refuses the first rename onto each path, as Windows does while another program has the file open. */
function holdOpen(meanwhile = (_path) => {}) {
  const [rename, released] = [renameSync.getMockImplementation(), new Set()];
  renameSync.mockImplementation((from, to) => {
    if (released.has(to) || !/pay\.js$|\/refs\/|restores\//.test(to)) return rename(from, to);
    released.add(to);
    meanwhile(to);
    throw Object.assign(new Error("in use"), { code: "EPERM" });
  });
  onTestFinished(() => void renameSync.mockImplementation(rename));
}

async function edited() {
  const repo = tempRepo({ "pay.js": "1\n" });
  const pack = await openPack(repo);
  const { checkpoint } = await pack.checkpoint({ summary: "First" });
  repo.write({ "pay.js": "2\n" });
  return { repo, restore: () => pack.restore({ checkpoint: checkpoint.id, mode: "files", all: true, write: true }) };
}

test("on Windows a restore waits for files that are open", async () => {
  const { repo, restore } = await edited();
  pretend("win32");
  holdOpen();
  await restore();
  expect(repo.read("pay.js")).toBe("1\n");
});

test("on Windows a restore keeps what was saved into a file while it waited", async () => {
  const { repo, restore } = await edited();
  pretend("win32");
  holdOpen((path) => path.endsWith("pay.js") && repo.write({ "pay.js": "3\n" }));
  await expect(restore()).rejects.toThrow("changed while the restore ran");
  expect(repo.read("pay.js")).toBe("3\n");
});

test("on Windows no file is written under a device's name, or one that it cannot spell", async () => {
  const reserved = reservedIn(await locate(tempRepo().root));
  pretend("win32");
  const names = ["nul", "src/Aux.ts", "com1/a", "what?", "a:b", "end.", "console.ts", "src/null"];
  expect(names.filter((name) => !reserved(name))).toEqual(["console.ts", "src/null"]);
});

test("where case does not count, a path gets the spelling that the disk has", async () => {
  const repo = tempRepo({ "src/pay.js": "1\n" });
  if (process.platform === "linux") symlinkSync("src", repo.path("SRC"));
  const place = await locate(repo.root);
  pretend("darwin");
  expect(["SRC/pay.js", "SRC/New.js"].map((path) => resolvePath(place, path))).toEqual(["src/pay.js", "src/New.js"]);
});

test("on macOS an edit to a tracked file in an ignored folder counts, however the disk spells its name", async () => {
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "dist/café.js".normalize(form));
  const repo = tempRepo({ [composed]: "1\n" });
  repo.write({ ".gitignore": "dist/\n" });
  renameSync(repo.path(composed), repo.path(decomposed));
  const pack = await openPack(repo);
  pretend("darwin");
  await pack.checkpoint({ summary: "First" });
  repo.write({ [decomposed]: "2\n" });
  expect((await pack.diff()).files).toMatchObject([{ path: decomposed }]);
});

test("a project's own git is not started, though the working folder is searched first, as on Windows", async () => {
  const repo = tempRepo({ git: `#!/bin/sh\n: > started\n` });
  chmodSync(repo.path("git"), 0o755);
  const before = process.cwd();
  onTestFinished(() => void [process.chdir(before), vi.unstubAllEnvs()]);
  process.chdir(repo.root);
  vi.stubEnv("PATH", `.:${process.env.PATH}`);
  const { git } = await (await openPack(repo)).status();
  expect([git.available, existsSync(repo.path("started"))]).toEqual([true, false]);
});

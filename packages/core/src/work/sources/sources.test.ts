import { createHash } from "node:crypto";
import { appendFileSync, renameSync } from "node:fs";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import { expect, test } from "vitest";
import { folder, openPack, tempDir, tempRepo } from "#kit";
import { openContext } from "../../ledger/context.ts";
import { smallChange } from "./changes.ts";

const TEXT = Array.from({ length: 60 }, (_, i) => `line ${i + 1};\n`).join("");
const edited = (...numbers) => numbers.reduce((text, n) => text.replace(`line ${n};`, `edited ${n};`), TEXT);

async function start(files = { "src/a.ts": TEXT }, git = true) {
  const repo = git ? tempRepo(files) : folder(tempDir());
  if (!git) repo.write(files);
  const pack = await openPack(repo);
  const add = (path, summary = `About ${path}`) => pack.recordSource({ path, summary });
  const shown = async () =>
    (await pack.sourceStatus()).sources.map(({ status, movedTo, lines }) =>
      [status, movedTo, lines?.join("-")].filter(Boolean).join(" "),
    );
  return { repo, pack, add, shown };
}

test("each range of a file is judged by its own lines, also without the snapshot store", async () => {
  const { repo, add, shown } = await start();
  for (const path of ["src/a.ts", "src/a.ts:10-20", "src/a.ts:30-40"]) await add(path);
  repo.remove(".agentpack/shadow.git");
  repo.write({ "src/a.ts": `new\n${edited(35)}` });
  for (const _ of ["read", "cached"]) expect(await shown()).toEqual(["changed", "intact 11-21", "changed"]);
  repo.write({ "src/a.ts": TEXT.replaceAll("\n", "\r\n") });
  expect(await shown()).toEqual(["unchanged", "unchanged 10-20", "unchanged 30-40"]);
});

test("line endings do not count in UTF-16 either", async () => {
  const wide = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const { repo, add, shown } = await start({ a: wide(TEXT) });
  await add("a:2-3");
  repo.write({ a: wide(TEXT.replaceAll("\n", "\r\n")) });
  expect(await shown()).toEqual(["unchanged 2-3"]);
});

test("a new summary replaces the stale conclusion whose lines it is about today, and none that holds", async () => {
  const { repo, pack, add } = await start();
  await add("src/a.ts:1-5", "first");
  await add("src/a.ts:30-40", "second");
  repo.write({ "src/a.ts": "new\n".repeat(20) + edited(35) });
  await add("src/a.ts:1-5", "header");
  await expect(add("src/a.ts:50-60", "second")).rejects.toMatchObject({ hint: expect.stringContaining("source diff") });
  await add("src/a.ts:52-58", "second, anew");
  const summaries = async () => (await pack.sourceStatus()).sources.map(({ summary }) => summary);
  expect(await summaries()).toEqual(["header", "first", "second, anew"]);
  await add("src/a.ts:21-25", "first, anew");
  expect(await summaries()).toEqual(["header", "first", "first, anew", "second, anew"]);
});

test("writing today's hash into sources.json refreshes nothing", async () => {
  const { repo, add, shown } = await start();
  await add("src/a.ts");
  repo.write({ "src/a.ts": "other\n" });
  const view = JSON.parse(repo.read(".agentpack/sources.json"));
  Object.assign(view.sources[0], { summary: "Reworded", hash: createHash("sha256").update("other\n").digest("hex") });
  repo.write({ ".agentpack/sources.json": JSON.stringify(view) });
  expect(await shown()).toEqual(["changed"]);
});

test.each([
  [true, true],
  [true, false],
  [false, true],
  [false, false],
])("a rename is a move and an older copy is not (git: %s, snapshot store: %s)", async (git, store) => {
  const { repo, add, shown } = await start({ "src/a.ts": TEXT, "copy.ts": TEXT, "near.ts": edited(50) }, git);
  await add("src/a.ts");
  await add("src/a.ts:10-20");
  if (!store) repo.remove(".agentpack/shadow.git");
  renameSync(repo.path("src"), repo.path("lib"));
  if (git) repo.commit();
  expect(await shown()).toEqual(["moved lib/a.ts", "moved lib/a.ts 10-20"]);
  repo.write({ "lib/a.ts": `new\n${TEXT}` });
  expect(await shown()).toEqual(["missing", "moved lib/a.ts 11-21"]);
  repo.remove("lib");
  expect(await shown()).toEqual(["missing", "missing"]);
});

test("a conclusion with only a SHA-256 is checked, and follows a committed rename", async () => {
  const { repo, shown } = await start({ "a.ts": TEXT, "copy.ts": TEXT });
  const hash = createHash("sha256").update(TEXT.replaceAll("\n", "\r\n")).digest("hex");
  const events = [hash, createHash("sha256").update(TEXT).digest("hex")].map((one, i) => ({
    id: `older000000${i}`,
    seq: 90 + i,
    ts: "2020-01-01T00:00:00.000Z",
    type: "source",
    path: ["copy.ts", "a.ts"][i],
    summary: "Old",
    hash: one,
  }));
  appendFileSync(repo.path(".agentpack/events.jsonl"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  expect(await shown()).toEqual(["unchanged", "unchanged"]);
  repo.git("mv", "a.ts", "b.ts");
  repo.commit();
  expect(await shown()).toEqual(["moved b.ts", "unchanged"]);
});

test("the diff survives a collection, follows a rename, is redacted, and starts with the range", async () => {
  const { repo, pack, add } = await start();
  await add("src/a.ts:30-40");
  await pack.collectStorage({ write: true });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  repo.remove("src");
  repo.write({ "b.ts": edited(2, 35).replace("edited 35", secret) });
  for (const path of ["src/a.ts", "b.ts"]) {
    const [{ patch, movedTo }] = (await pack.sourceDiff({ path })).diffs;
    expect(movedTo).toBe("b.ts");
    expect(patch).toMatch(/-line 35;.*\+edited 2;/s);
    expect(patch).not.toMatch(new RegExp(`${secret}|line 20`));
  }
});

test("env and ignored files are not kept, and a store that cannot be written stops nothing", async () => {
  const { repo, pack, add, shown } = await start({ ".env": "A=1\n", ".gitignore": "local\n", local: "x\n", a: TEXT });
  for (const path of [".env", "local"]) expect((await add(path)).event).not.toHaveProperty("snapshot");
  repo.remove(".agentpack/shadow.git");
  repo.write({ ".agentpack/shadow.git": "in the way" });
  await add("a:1-2");
  repo.write({ a: edited(1) });
  expect(await shown()).toEqual(["unchanged", "changed", "unchanged"]);
  expect((await pack.sourceDiff({ path: "a" })).diffs).toMatchObject([
    { patch: null, note: expect.stringContaining("Read a again") },
  ]);
});

test("a small change is the hunks that touch the range, or nothing if they do not fit", async () => {
  const { repo, pack, add } = await start();
  await add("src/a.ts:30-40");
  repo.write({ "src/a.ts": edited(2, 35) });
  const [source] = (await pack.sourceStatus()).sources;
  const place = await locate(repo.root);
  for (const _ of ["read", "cached"]) {
    const ctx = await openContext({ store: fsStore(place), workspace: gitWorkspace(place) }, new Map());
    expect(await smallChange(ctx, source, 200)).toBe("@@ -34,3 +34,3 @@\n line 34;\n-line 35;\n+edited 35;\n line 36;");
    expect(await smallChange(ctx, source, 20)).toBeNull();
  }
});

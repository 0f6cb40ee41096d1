import { appendFileSync, existsSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function started() {
  const repo = tempRepo({ "a.ts": "one\n", "b.ts": "two\n" });
  const warnings = [];
  const pack = await openPack(repo, { onWarning: (warning) => warnings.push(warning) });
  const { passport } = await pack.startTask({
    title: "Fix it",
    constraints: ["Keep the API"],
    nextActions: ["Read a.ts"],
  });
  const dir = `.agentpack/tasks/${passport.id}`;
  const edit = (file, change) => repo.write({ [file]: change(repo.read(file)) });
  return { repo, pack, passport, warnings, edit, dir, view: `${dir}/passport.json` };
}

test("views that are deleted or zero-filled are rebuilt from the ledgers", async () => {
  const { repo, pack, view, warnings } = await started();
  await pack.recordSource({ path: "a.ts", summary: "Holds one" });
  const before = await pack.resume();
  for (const file of [view, ".agentpack/sources.json", ".agentpack/state.json"]) {
    const text = repo.read(file);
    for (const damage of [() => repo.remove(file), () => repo.write({ [file]: Buffer.alloc(text.length) })]) {
      damage();
      expect(await (await openPack(repo)).resume()).toEqual(before);
      expect(repo.read(file)).toBe(text);
    }
  }
  expect(warnings).toEqual([]);
});

test("a view that a crash left behind is not taken for an edit", async () => {
  const { repo, pack, view } = await started();
  const old = repo.read(view);
  await pack.updateTask({ objective: "Newer", constraints: ["No new dependency"] });
  repo.write({ [view]: old });
  await pack.note({ text: "next write" });
  expect(JSON.parse(repo.read(view))).toMatchObject({
    objective: "Newer",
    constraints: ["Keep the API", "No new dependency"],
  });
  expect((await pack.replay({ types: ["task-changed"] })).events).toHaveLength(1);
});

describe("an edit by hand", () => {
  test("is seen at once, and becomes one event at the next write", async () => {
    const { repo, pack, view, edit } = await started();
    edit(view, (text) => text.replace("Keep the API", "Keep the CLI"));
    const edited = repo.read(view);
    expect((await pack.resume()).markdown).toContain("Keep the CLI");
    await pack.note({ text: "one" });
    // As if a crash had come between the commit and the view.
    repo.write({ [view]: edited });
    await pack.note({ text: "two" });
    expect((await pack.replay({ types: ["task-changed"] })).events).toMatchObject([
      { byHand: true, add: { constraints: ["Keep the CLI"] }, remove: { constraints: ["Keep the API"] } },
    ]);
  });

  test("of an older copy does not undo what happened since", async () => {
    const { repo, pack, view } = await started();
    const old = repo.read(view);
    await pack.updateTask({ constraints: ["Added meanwhile"] });
    repo.write({ [view]: old.replace('"risk": "unknown"', '"risk": "high"') });
    expect((await pack.passport()).passport).toMatchObject({
      risk: "high",
      constraints: ["Keep the API", "Added meanwhile"],
    });
  });

  test("cannot claim that the task was verified, and its bytes are kept", async () => {
    const { repo, pack, view, dir, edit, warnings } = await started();
    edit(view, (text) => text.replace('"status": "unknown"', '"status": "passed"'));
    const edited = repo.read(view);
    await pack.note({ text: "one" });
    expect(warnings[0].message).toMatch(/passport\.json, line \d+: "verification" cannot be set by hand/);
    expect((await pack.passport()).passport.verification.status).toBe("unknown");
    const copy = readdirSync(repo.path(dir)).find((name) => name.endsWith(".rejected"));
    expect(repo.read(`${dir}/${copy}`)).toBe(edited);
  });

  test("of sources.json can reword or drop a conclusion, but not refresh it", async () => {
    const { repo, pack, edit } = await started();
    await pack.recordSource({ path: "a.ts", summary: "Holds one" });
    await pack.recordSource({ path: "b.ts", summary: "Holds two" });
    repo.write({ "a.ts": "changed\n" });
    edit(".agentpack/sources.json", (text) => {
      const view = JSON.parse(text);
      return JSON.stringify({ ...view, sources: [{ ...view.sources[0], summary: "Reworded" }] });
    });
    expect((await pack.sourceStatus()).sources).toMatchObject([
      { path: "a.ts", summary: "Reworded", status: "changed" },
    ]);
  });
});

test("the order of lines in a ledger does not matter, and unknown events are kept", async () => {
  const { repo, pack, dir, view } = await started();
  for (const objective of ["First", "Second", "Last"]) await pack.updateTask({ objective, tags: [objective] });
  const future = { id: "zzzzzzzzzzzz", seq: 3, ts: "2026-01-01T00:00:00.000Z", type: "from-the-future", extra: 1 };
  appendFileSync(repo.path(dir, "events.jsonl"), `${JSON.stringify(future)}\n`);
  const lines = repo.read(`${dir}/events.jsonl`).trim().split("\n");
  const shuffles = fc.shuffledSubarray(lines, { minLength: lines.length });
  for (const shuffled of fc.sample(shuffles, 10)) {
    repo.write({ [`${dir}/events.jsonl`]: `${shuffled.join("\n")}\n` });
    if (existsSync(repo.path(view))) repo.remove(view);
    const reopened = await openPack(repo);
    expect((await reopened.passport()).passport).toMatchObject({
      objective: "Last",
      tags: ["First", "Second", "Last"],
    });
    expect((await reopened.show({ id: "zzz" })).event).toMatchObject(future);
  }
});

test("an edit of the same length is seen in a large view that was read before", async () => {
  const { repo, pack, edit } = await started();
  const files = Array.from({ length: 40 }, (_, i) => `f${i}.ts`);
  for (const path of files) {
    repo.write({ [path]: path });
    await pack.recordSource({ path, summary: `Holds ${path} ${"and more ".repeat(100)}` });
  }
  const before = await pack.sourceStatus();
  expect(readdirSync(repo.path(".agentpack/cache/views"))).toEqual(["sources.json"]);
  expect(await pack.sourceStatus()).toEqual(before);
  edit(".agentpack/sources.json", (text) => text.replace("Holds f7.ts", "Lacks f7.ts"));
  await pack.recordSource({ path: "a.ts", summary: "Holds one" });
  expect(repo.read(".agentpack/events.jsonl")).toContain("Lacks f7.ts");
});

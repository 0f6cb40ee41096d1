import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

test("a secret in any field reaches no file of the pack", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const repo = tempRepo();
  const pack = await openPack(repo);
  const text = `uses ${secret} here`;
  await pack.startTask({
    title: secret,
    objective: text,
    constraints: [text],
    nextActions: [text],
    tags: [text],
    key: text,
  });
  await pack.recordDecision({ text, key: text });
  await pack.recordDeadEnd({ text, reason: text });
  await pack.recordSource({ path: "README.md", summary: text, snippet: text });
  await pack.addEvidence({ kind: text, content: text, command: text });
  await pack.run({ command: ["echo", secret] });
  await pack.checkpoint({ summary: text, status: text, nextActions: [text] });
  await pack.closeTask({ accept: text });
  const everything = execFileSync("sh", ["-c", "find . ; find . -type f -exec cat {} +"], {
    cwd: repo.path(".agentpack"),
  });
  expect(everything.toString()).toContain("REDACTED");
  expect(everything.toString().toLowerCase()).not.toContain("a1b2a1b2");
});

test("each keyed write happens once, however often it is retried", async () => {
  const repo = tempRepo();
  const pack = await openPack(repo);
  const key = "attempt-1";
  const writes = [
    () => pack.startTask({ title: "Once", key }),
    () => pack.updateTask({ tags: ["x"], key }),
    () => pack.recordDecision({ text: "d", key }),
    () => pack.recordDeadEnd({ text: "e", key }),
    () => pack.note({ text: "n", key }),
    () => pack.recordSource({ path: "README.md", summary: "s", key }),
    () => pack.addEvidence({ content: "c", key }),
    () => pack.run({ command: "echo ran >> ran.log", key }),
    () => pack.checkpoint({ summary: "c", key }),
    () => pack.closeTask({ key }),
  ];
  const total = async () => (await pack.replay({ all: true })).total;
  for (const write of writes) {
    const before = await total();
    const first = await write();
    const after = await total();
    expect(after).toBeGreaterThan(before);
    expect(await Promise.all([write(), write()])).toEqual([first, first]);
    expect(await total()).toBe(after);
  }
  expect(repo.read("ran.log")).toBe("ran\n");
});

test("a key gives the same id in another clone", async () => {
  const [here, there] = [await openPack(tempRepo()), await openPack(tempRepo())];
  const ids = await Promise.all([here, there].map(async (pack) => (await pack.note({ text: "n", key: "k" })).event.id));
  expect(ids[0]).toBe(ids[1]);
  expect((await here.note({ text: "n" })).event.id).not.toBe((await there.note({ text: "n" })).event.id);
});

test("text over 64 KiB is refused, and nothing is written", async () => {
  const pack = await openPack(tempRepo());
  await expect(pack.note({ text: "é".repeat(32 * 1024 + 1) })).rejects.toMatchObject({ code: "over-limit" });
  await pack.note({ text: "é".repeat(32 * 1024) });
  expect((await pack.replay()).total).toBe(1);
});

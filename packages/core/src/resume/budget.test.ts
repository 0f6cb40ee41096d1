import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";
import { createPack, memoryStore, memoryWorkspace } from "../index.ts";

const linesOf = (path) =>
  readFileSync(new URL(path, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line.length > 40);
const hash = (i) => createHash("sha256").update(`${i}`).digest("hex");
const ENGLISH = linesOf("../../../../LICENSE");
const CODE = linesOf("./packer.ts");

const TEXTS = {
  English: (i) => `${ENGLISH[i % 9]} and then, in round ${i}, ${ENGLISH[(i + 3) % 9]}`,
  code: (i) => `${CODE[i % CODE.length]}\n${CODE[(i * 7) % CODE.length]} // ${i}`,
  JSON: (i) => JSON.stringify({ id: i, ok: i % 2 === 0, at: [i * 7919, i / 3], tags: ["a", "b"], n: null }),
  hashes: (i) => `${hash(i).slice(0, 40)} refs/heads/${hash(i + 1).slice(0, 9)} sha256:${hash(i + 2)}`,
  Chinese: (i) => `网关响应缓慢时，重试循环会再次发送同一个订单，导致第${i}位顾客被重复扣款。`,
  Russian: (i) => `Повторная попытка № ${i} отправляет тот же заказ ещё раз, когда шлюз отвечает медленно.`,
  emoji: (i) => `👩‍👩‍👧‍👦🇯🇵🧑🏽‍💻🎉${String.fromCodePoint(0x1f600 + (i % 60))}${i}`,
};

async function filled(text) {
  const files = Object.fromEntries(Array.from({ length: 120 }, (_, i) => [`src/file${i}.ts`, `${i}`]));
  const pack = createPack({ store: memoryStore(), workspace: memoryWorkspace(files) });
  await pack.startTask({ title: "Work", objective: text(0), constraints: [text(1)], nextActions: [text(2)] });
  for (let i = 0; i < 120; i++) {
    await pack.recordDecision({ text: text(i) });
    await pack.recordDeadEnd({ text: text(i + 200), reason: text(i + 400) });
    await pack.note({ text: text(i + 600) });
    await pack.recordSource({ path: `src/file${i}.ts`, summary: text(i + 800) });
  }
  return pack;
}

test.each(Object.keys(TEXTS))("a resume of %s never exceeds its budget by a real tokenizer", async (kind) => {
  const pack = await filled(TEXTS[kind]);
  for (const budget of [100, 250, 600, 1200, 4000, 16_000]) {
    const { markdown, estimatedTokens } = await pack.resume({ budget });
    expect(estimatedTokens).toBeGreaterThanOrEqual(Math.ceil(markdown.length / 4));
    expect(countTokens(markdown)).toBeLessThanOrEqual(budget);
    if (kind === "English" && budget >= 600) expect(countTokens(markdown)).toBeGreaterThanOrEqual(0.65 * budget);
  }
});

test("the objective, constraints and next action are verbatim in a budget that only just holds them", async () => {
  const pack = await filled(TEXTS.English);
  const { markdown } = await pack.resume({ budget: 220 });
  for (const i of [0, 1, 2]) expect(markdown).toContain(TEXTS.English(i));
});

test("a task with eight short records and nothing stale resumes in at most 400 tokens", async () => {
  const pack = await openPack(tempRepo({ "src/pay.ts": "pay", "src/cart.ts": "cart" }));
  await pack.startTask({
    title: "Fix the double charge",
    objective: "Charge each order once",
    constraints: ["Keep the public API"],
    writeScope: ["src"],
    nextActions: ["Add an idempotency key"],
  });
  await pack.recordSource({ path: "src/pay.ts", summary: "Sends the charge, and retries on timeout" });
  await pack.recordSource({ path: "src/cart.ts", summary: "Builds the order" });
  await pack.recordDecision({ text: "Deduplicate on the server" });
  await pack.recordDecision({ text: "Use the order id as the key" });
  await pack.recordDeadEnd({ text: "Retry inside the client", reason: "Sends the order twice" });
  await pack.note({ text: "Staging is down until Monday" });
  await pack.run({ command: ["true"], family: "test" });
  await pack.checkpoint({ summary: "Cause found" });
  const { markdown, truncated, estimatedTokens } = await pack.resume();
  expect(truncated).toBe(false);
  expect(Math.max(countTokens(markdown), estimatedTokens)).toBeLessThanOrEqual(400);
});

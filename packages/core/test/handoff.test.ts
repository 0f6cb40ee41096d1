import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { project } from "./chats.ts";

const DAY = 24 * 60;

test("a new chat hears under 150 tokens of work that is committed, a week old, or in hand", async () => {
  const long = `Charge each order once. ${"Mind the refunds, the coupons and the partial captures. ".repeat(20)}`;
  const endings = {
    committed: async ({ repo }, one) => [await one.stop(), repo.commit("Done")],
    "committed by a person after the chat was killed": ({ repo, wait }) => [repo.commit("Done"), wait(30)],
    old: ({ wait }) => wait(7 * DAY),
    "at work": () => {},
  };
  for (const [name, end] of Object.entries(endings)) {
    const made = await project();
    await end(made, await made.begun("one", long));
    const next = made.chat("two", "codex");
    const told = (await next.start()) + (await next.ask("Restyle the cart"));
    expect(told, name).toContain("Charge each order once");
    expect(countTokens(told), name).toBeLessThan(150);
  }
});

test("a request that was carried out never reads as open, not even after a successor's `continue`", async () => {
  const { repo, chat, begun, resume } = await project();
  const one = await begun("one", "Charge once");
  await one.stop();
  repo.commit("Use a key");
  await one.ask("Restyle the cart");
  await one.edit("web/cart.js", "styled\n");
  await one.stop("Styled. Shall I (a) commit or (b) add a dark theme first?");
  await chat("two").ask("continue");
  const text = await resume();
  expect(text).toContain("User (answered, committed): Charge once");
  expect(text).toContain("User (answered): Restyle the cart");
  expect(text).not.toContain("OPEN");
});

test("at `quick`, an old rule, a rule at the end of a pasted log, and a short answer's question all stand", async () => {
  const { begun, wait, resume } = await project();
  const one = await begun("one", "Charge once. Don't touch src/encoding.ts.");
  await one.ask(`It fails:\n${"    at charge (src/pay.js:12:7)\n".repeat(400)}Never retry in the client.\nThanks`);
  for (let i = 0; i < 30; i++) {
    await one.stop(`Step ${i} is done. ${"It took some doing, as these things will. ".repeat(20)}`);
    await one.ask(i % 2 ? "go on" : `Now rename the helper number ${i} of the billing module to something shorter`);
  }
  await one.stop(`${"There are two ways. ".repeat(40)}Shall I use (a) a lock or (b) an idempotency key?`);
  await one.ask("b");
  await one.tell("before-command", { command: "npm run migrate" });
  wait(30);
  const text = await resume({ preset: "quick" });
  for (const fact of ["Don't touch src/encoding.ts", "Never retry in the client", "(b) an idempotency key?"])
    expect(text).toContain(fact);
  expect(text).toMatch(/OPEN, cut off in mid-turn\): b\n.*`npm run migrate` → no result yet/s);
  expect(text).toMatch(/Omitted: \d+ chat lines/);
});

test("outside effects and a merge that stopped are told, and a search for a command is no effect", async () => {
  const { begun, resume } = await project();
  const one = await begun("one", "Charge once");
  await one.shell("gh pr create --fill", () => "https://example.test/shop/pull/12");
  await one.shell(`rg "npm publish" . | head`);
  await one.shell("git merge main", () => "CONFLICT (content): Merge conflict in src/pay.js", 1);
  await one.tell("after-edit", { paths: ["/elsewhere/lib.js"] });
  await one.shell("git push 2>&1 | tail", () => "fatal: no upstream");
  const text = await resume();
  expect(text).toContain("Edited outside this worktree, latest first: /elsewhere/lib.js");
  expect(text).toContain("| tail` → fatal: no upstream");
  expect(text).toMatch(/Already done.*pull\/12/);
  expect(text).toContain("Left unfinished: git stopped in conflict: src/pay.js");
  expect(text).not.toContain("published");
});

test("records say what has happened since, and a file that was put back is not edited", async () => {
  const { repo, pack, chat, resume } = await project();
  await pack.startTask({
    title: "Billing",
    constraints: ["Do not touch the refund table"],
    nextActions: ["Add a key"],
  });
  await pack.recordDecision({ text: "Cache the totals", files: ["src/cache.js"] });
  const one = chat("one");
  await one.start();
  await one.ask("You may change the refund table after all.");
  await one.edit("src/pay.js", "charge(order, key);\n");
  repo.commit("Use a key");
  await one.edit("web/cart.js", "tried\n");
  await one.edit("web/cart.js", "cart\n");
  await one.stop();
  const text = await resume();
  expect(text).toMatch(/Do not touch the refund table \(the user said later.*You may change the refund table/);
  expect(text).toContain("Next actions (written 3 edits and 1 commit ago; latest commit: Use a key)");
  expect(text).toContain("(its file is missing) Cache the totals");
  expect(text).not.toContain("web/cart.js");
});

test("a chat of questions does not hide unfinished work, and `chat` shows any one", async () => {
  const { chat, begun, pack, resume } = await project();
  await (await begun("one", "Charge once")).stop();
  const asking = chat("quiz");
  await asking.ask("What does the licence allow?");
  await asking.stop("Nearly anything.");
  expect(await resume()).toMatch(/# Task: Charge once.*Other chats.*quiz.*What does the licence allow/s);
  expect(await resume({ chat: "qu" })).toMatch(/No current task.*Nearly anything/s);
  await expect(pack.resume({ chat: "nobody" })).rejects.toThrow("fits no chat");
});

test("a handoff fits a reply in bytes too", async () => {
  const { chat, begun, wait } = await project();
  const one = await begun("one", "Списывай деньги один раз");
  for (let i = 0; i < 12; i++)
    await one.ask(`${i} ${"Проверь также возвраты и частичные платежи покупателей. ".repeat(30)}`);
  wait(30);
  const told = await chat("two").start();
  expect(Buffer.byteLength(told)).toBeLessThanOrEqual(9500);
  expect(told).toContain("Omitted:");
});

import { expect, test } from "vitest";
import { project } from "./chats.ts";

const titles = (tasks) => tasks.map(({ title }) => title).sort();

test("a chat gets a task at its first edit, named by its request, which no file of the pack holds", async () => {
  const { repo, pack, chat, tasks } = await project();
  const one = chat("one");
  await one.start();
  await one.ask("Where are refunds handled?");
  await one.stop();
  expect(await tasks()).toEqual([]);

  repo.write({ "web/cart.js": "the user's own edit\n" });
  await one.ask("Charge each zebra once");
  await one.ask("No, use a key");
  await one.edit("src/pay.js", "charge(order, key);\n");

  expect(titles(await tasks())).toEqual(["Charge each zebra once"]);
  expect((await pack.diff()).files.map(({ path }) => path)).toEqual(["src/pay.js"]);
  expect(repo.git("-c", "core.quotePath=off", "ls-files", "-oi", "--exclude-standard")).not.toMatch(/zebra/i);
  expect(() => repo.git("grep", "--no-index", "-i", "zebra", ".agentpack")).toThrow();
});

test("an edit by the shell counts, and a report that a check leaves behind does not", async () => {
  const { repo, chat, tasks, resume } = await project();
  const one = chat("one");
  await one.start();
  await one.ask("Rename the order");
  await one.shell("npm test", () => repo.write({ "report.xml": "<ok/>" }));
  expect(await tasks()).toEqual([]);
  await one.shell("sed -i s/order/sale/ src/*.js", () => repo.write({ "src/pay.js": "send(sale);\n" }));
  await one.stop();
  expect(await resume()).toMatch(/User \(answered\): Rename the order.*uncommitted, latest first: src\/pay.js\n/s);
});

test("a new chat joins by going on, by asking for the resume, or by editing what was left", async () => {
  const { chat, begun, tasks } = await project();
  await (await begun("one", "Charge once")).stop();
  const joins = {
    two: (next) => next.ask("繼續"),
    three: (next) => next.shell("agentpack resume"),
    four: (next) => next.edit("src/pay.js", "four\n"),
  };
  for (const [id, join] of Object.entries(joins)) {
    const next = chat(id);
    await next.start();
    await join(next);
    await next.edit(`src/${id}.js`, "new\n");
    await next.stop();
  }
  expect(titles(await tasks())).toEqual(["Charge once"]);
  await begun("five", "Restyle the cart", "web/cart.js");
  expect(titles(await tasks())).toEqual(["Charge once", "Restyle the cart"]);
});

test("a new chat that edits a file whose earlier work is committed gets a task of its own", async () => {
  const { repo, chat, begun, tasks } = await project();
  await (await begun("one", "Charge once")).stop();
  repo.commit();
  const next = chat("two");
  await next.start();
  await next.ask("Log each payment");
  await next.edit("src/pay.js", "logged\n");
  expect(titles(await tasks())).toEqual(["Charge once", "Log each payment"]);
});

test("a chat whose start no hook saw has a baseline for its diff", async () => {
  const { chat } = await project();
  const one = chat("one");
  await one.ask("Charge once");
  await one.edit("src/pay.js", "once\n");
  expect((await one.pack.diff()).files).toMatchObject([{ path: "src/pay.js", change: "changed" }]);
});

test("`task start` takes over its chat's task with the failing test, and is not refused for another's", async () => {
  const { pack, begun, tasks } = await project();
  const one = await begun("one", "Charge once, and leave refunds alone");
  await one.test(1);
  await begun("two", "Restyle the cart", "web/cart.js");
  await one.shell("agentpack task start Billing", () => pack.startTask({ title: "Billing" }));

  expect(titles(await tasks())).toEqual(["Billing", "Restyle the cart"]);
  expect(await one.start("compact")).toMatch(/# Task: Billing.*`npm test` failed.*leave refunds alone/s);
});

test("a task that a person starts keeps the failing test and the chat from before it in view", async () => {
  const { pack, begun, wait, resume } = await project();
  const one = await begun("one", "Charge once, and leave refunds alone");
  await one.test(1);
  await one.stop();
  wait(1);
  await pack.startTask({ title: "Billing" });
  expect(await resume()).toMatch(/# Task: Billing.*`npm test` failed.*leave refunds alone/s);
});

test("a call that may be either chat's is refused with the names of their tasks", async () => {
  const { pack, begun } = await project();
  const one = await begun("one", "Charge once");
  await begun("two", "Restyle the cart", "web/cart.js");
  const save = () => pack.checkpoint({ summary: "Half", nextActions: ["Finish billing"] });
  await expect(save()).rejects.toMatchObject({ code: "ambiguous-task" });

  await one.shell("agentpack checkpoint -m Half", save);
  expect((await one.pack.passport()).passport.nextActions).toEqual(["Finish billing"]);
  expect((await pack.with({ chat: "two" }).passport()).passport.nextActions).toEqual([]);
});

test("a task follows a new branch, a rename and a rebase, and then reads as merged with its own changes", async () => {
  const { repo, pack, chat, resume } = await project();
  await pack.startTask({ title: "Billing", constraints: ["Keep the wire format"], nextActions: ["Go"] });
  const one = chat("one");
  await one.start();
  await one.ask("Charge once");
  await one.shell("git checkout -b fix", () => repo.git("checkout", "-qb", "fix"));
  await one.edit("src/pay.js", "charge(order, key);\n");
  repo.commit("Use a key");
  repo.git("branch", "-m", "ticket-7");
  repo.git("checkout", "-q", "main");
  repo.write({ "web/cart.js": "a teammate's\n" });
  repo.commit("Theirs");
  repo.git("checkout", "-q", "ticket-7");
  repo.git("rebase", "-q", "main");
  expect(await one.start("compact")).toContain("Keep the wire format");
  expect(await resume()).not.toContain("branch-drift");

  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--squash", "ticket-7");
  repo.commit("Squash");
  expect(await resume()).toContain("has been merged into main");
  expect((await pack.report()).markdown).not.toContain("web/cart.js");
});

test("a task does not follow onto a branch that was there a moment before it", async () => {
  const { repo, pack, resume } = await project();
  repo.git("branch", "other");
  await new Promise((done) => setTimeout(done, 20));
  await pack.startTask({ title: "Billing" });
  repo.git("checkout", "-q", "other");
  expect(await resume()).toContain("branch-drift");
});

test("committed work leaves the list once it is idle, and what was typed during it reaches later tasks", async () => {
  const { repo, pack, begun, wait, tasks, resume } = await project();
  const one = await begun("one", "Charge once");
  await one.pack.recordDecision({ text: "Keys are UUIDs" });
  await one.stop();
  repo.commit("Use a key");
  expect(await tasks()).toHaveLength(1);
  wait(25 * 60);
  expect(await tasks()).toEqual([]);
  await pack.startTask({ title: "Refunds" });
  expect(await resume()).toContain("Keys are UUIDs");
});

import { expect, test } from "vitest";
import { folder, openPack, tempRepo } from "#kit";

const changesIn = ({ files }) => files.map(({ path, patch }) => [path, ...patch.match(/^[-+](?![-+]).*/gm)].join(" "));

test("a task's diffs leave out other work, also in a file that both changed, and outlast its closing", async () => {
  const repo = tempRepo({ "a.js": "one\n", "b.js": "one\n", "dirty.js": "one\n" });
  const pack = await openPack(repo);
  repo.write({ "dirty.js": "before the task\n" });
  const { id } = (await pack.startTask({ title: "First" })).passport;
  repo.write({ "a.js": "first\n" });
  await pack.parkTask();
  await pack.startTask({ title: "Second" });
  repo.write({ "a.js": "first\nsecond\n", "b.js": "second\n" });
  await pack.switchTask({ id });
  repo.write({ "a.js": "first\nsecond\nfirst again\n" });
  const { checkpoint } = await pack.checkpoint({ summary: "Both halves" });
  const own = ["a.js -one +first", "a.js +first again"];
  expect(changesIn(await pack.taskDiff({ checkpoint: checkpoint.id }))).toEqual(own);

  repo.write({ "a.js": "a mistake\n" });
  await pack.restore({ checkpoint: checkpoint.id, write: true });
  repo.write({ "c.js": "after the restore\n" });
  const later = (await pack.checkpoint({ summary: "Later" })).checkpoint;
  expect(changesIn(await pack.taskDiff({ checkpoint: later.id }))).toEqual(["c.js +after the restore"]);

  repo.write({ "d.js": "last\n" });
  await pack.closeTask();
  repo.write({ "a.js": "much later\n", "d.js": "much later\n" });
  const whole = await pack.with({ task: id }).taskDiff();
  expect([changesIn(whole), whole.notCompared]).toEqual([[...own, "c.js +after the restore", "d.js +last"], []]);
}, 60_000);

test("a task in a new worktree is compared with its commit", async () => {
  const repo = tempRepo({ "a.js": "one\ntwo\n", "gone.js": "old\n" });
  const { worktree } = (await (await openPack(repo)).startTask({ title: "Beside", worktree: true })).passport;
  const there = folder(worktree);
  there.write({ "a.js": "one\r\nthree\r\n" });
  there.remove("gone.js");
  there.commit();
  expect(changesIn(await (await openPack(there)).taskDiff())).toEqual(["a.js -two +three", "gone.js -old"]);
}, 60_000);

test("two chats that edit one file in turn each keep their own lines", async () => {
  const repo = tempRepo({ "a.js": "zero\n" });
  const pack = await openPack(repo);
  async function turn(chat, line) {
    const observe = (happening) => pack.with({ client: "claude", chat }).observe({ happening });
    await observe({ type: "start", source: "resume" });
    await observe({ type: "request", text: `Please write the line ${line}` });
    // A first edit to the shared file would join the other chat's task.
    await observe({ type: "after-edit", paths: [`${chat}.js`] });
    repo.write({ "a.js": `${repo.read("a.js")}${line}\n` });
    await observe({ type: "after-edit", paths: ["a.js"] });
    await observe({ type: "stop" });
    repo.commit();
    return pack.with({ task: (await pack.log({ limit: 1 })).turns[0].task });
  }
  const [first, second] = [await turn("first", "one"), await turn("second", "two")];
  expect(changesIn(await first.taskDiff())).toEqual(["a.js +one"]);
  await turn("first", "three");
  expect(changesIn(await first.taskDiff())).toEqual(["a.js +one", "a.js +three"]);
  expect(changesIn(await second.taskDiff())).toEqual(["a.js +two"]);
}, 60_000);

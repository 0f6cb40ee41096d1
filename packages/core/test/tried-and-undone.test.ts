import { expect, test } from "vitest";
import { project } from "./chats.ts";

const GOOD = "const key = idempotencyKey(order);\n";
const TRIED = `${GOOD}retryInClient(order, 3);\n`;

/** Good work that passes, and then an attempt that fails. */
async function failing() {
  const made = await project();
  const one = made.chat("one");
  await one.start();
  await one.ask("Add a key");
  await one.edit("src/pay.js", GOOD);
  await one.test(0);
  await one.stop();
  await one.ask("Now survive timeouts");
  await one.edit("src/pay.js", TRIED);
  const told = await one.test(1);
  const deadEnds = async () => (await made.resume()).split("## Dead ends")[1]?.split("\n\n")[0] ?? "";
  const added = async (id) => JSON.stringify(await made.pack.show({ id })).match(/(?<=\\n\+)\w+/g);
  return { ...made, one, told, deadEnds, added };
}

test("a check that turns red names the files and the turn since it passed, to the agent once", async () => {
  const { one, told, resume } = await failing();
  const since = 'Changed since: src/pay.js, beginning in the turn "Now survive timeouts"';
  expect(told).toContain(since);
  expect(await one.test(1)).toBe("");
  expect(await resume()).toContain(since);
});

test("an edit that failed and was undone is kept with its diff and the failure, and is named when it returns", async () => {
  const { one, deadEnds, added } = await failing();
  await one.edit("src/pay.js", GOOD);
  const kept = await deadEnds();
  expect(kept).toMatch(
    /Tried and undone in src\/pay.js: `retryInClient\(order, 3\);` — why: `npm test` failed.*charges once/,
  );
  expect(await added(/\[(\w+)\]/.exec(kept)[1])).toEqual(["retryInClient"]);

  expect(await one.edit("src/pay.js", `${GOOD}charge(order);\n`)).toBe("");
  expect(await one.edit("src/pay.js", TRIED)).toContain("The lines of dead end");
  await one.test(0);
  expect(await deadEnds()).toBe("");
});

test("an undo by the shell counts, and a fix, a stash and debug prints do not", async () => {
  const endings = {
    "git checkout src/pay.js": [GOOD, true],
    "git stash": [GOOD, false],
    "sed -i s/3/1/ src/pay.js": [TRIED.replace("3", "1"), false],
  };
  for (const [command, [text, kept]] of Object.entries(endings)) {
    const { repo, one, deadEnds } = await failing();
    await one.shell(command, () => repo.write({ "src/pay.js": text }));
    await one.stop();
    expect((await deadEnds()).includes("Tried and undone"), command).toBe(kept);
  }
  const { one, deadEnds } = await failing();
  await one.edit("src/pay.js", `${TRIED}console.log(order);\n`);
  await one.test(1);
  await one.edit("src/pay.js", TRIED);
  expect(await deadEnds()).toBe("");
});

test("a recorded dead end takes the attempt and never the good lines, before or after it is undone", async () => {
  for (const undone of [false, true]) {
    const { one, deadEnds, added } = await failing();
    if (undone) await one.edit("src/pay.js", GOOD);
    const { event } = await one.pack.recordDeadEnd({ text: "Retry in the client", reason: "Sends twice" });
    expect(await added(event.id)).toEqual(["retryInClient"]);
    if (!undone) await one.edit("src/pay.js", GOOD);
    expect((await deadEnds()).match(/^- /gm)).toHaveLength(1);
  }
});

test("a dead end retires the decision for its approach, and no other", async () => {
  const { pack, resume } = await project();
  for (const text of ["Use a retry inside the client", "Never retry inside the client", "Log each retry"])
    await pack.recordDecision({ text });
  await pack.recordDeadEnd({ text: "Retry inside the client", reason: "Sends twice" });
  const text = await resume();
  expect(text).not.toContain("Use a retry");
  expect(text).toContain("Never retry");
  expect(text).toContain("Log each retry");
});

test("`revert` works from a task's start, with no checkpoint", async () => {
  const { repo, pack } = await project();
  await pack.startTask({ title: "Billing" });
  repo.write({ "src/pay.js": TRIED });
  await pack.recordDeadEnd({ text: "Retry", files: ["src/pay.js"], revert: true });
  expect(repo.read("src/pay.js")).toBe("send(order);\n");
});

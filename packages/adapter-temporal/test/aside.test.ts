import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { twoWorkers } from "./workers.ts";

const HIDDEN = { ".env": `T=ghp_${"aB3dE6gH9".repeat(4)}\n`, "out/deep/x.js": "built\n" };
const hide = (w) => w.write({ ".gitignore": ".env\nout/\n", ...HIDDEN });
const present = (w) => [".env", "out", "sub"].filter((path) => existsSync(w.path(path)));

test("a task's ignored files and nested repositories leave with it and come back with it", async () => {
  const { a, b } = await twoWorkers();
  const x = await a.start("X");
  await a.own(x, async () => hide(a));
  await a.call("run", x, { command: "git init -q sub && echo z > sub/z" });
  const y = await a.start("Y");
  await a.call("note", y, { text: "hi" });
  await b.call("status", y);
  expect([present(a), present(b)]).toEqual([[], []]);

  await a.own(y, async () => a.write({ ".gitignore": ".env\n", ".env": "of y\n" }));
  await a.call("note", x, { text: "back" });
  expect([...Object.keys(HIDDEN), "sub/z"].map((path) => a.read(path))).toEqual([...Object.values(HIDDEN), "z\n"]);
  await a.call("status", y);
  expect([present(a), a.read(".env")]).toEqual([[".env"], "of y\n"]);
});

test("what a failed attempt had git ignore is kept, and not pushed", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  const failing = async () => {
    hide(a);
    throw new Error("blip");
  };
  await expect(a.own(ref, failing)).rejects.toThrow("blip");
  await a.call("note", ref, { text: "next" });
  await b.call("status", ref);
  expect([present(a), present(b)]).toEqual([[], []]);
  const [folder] = readdirSync(a.path(".git/agentpack-aside"));
  expect(a.read(`.git/agentpack-aside/${folder}/.env`)).toBe(HIDDEN[".env"]);
});

test("staged changes keep other tasks off the worker until someone unstages them", async () => {
  const { a } = await twoWorkers();
  const [x, y] = [await a.start("X"), await a.start("Y")];
  await a.call("run", x, { command: "echo s > staged.txt && git add staged.txt" });
  await expect(a.call("status", y)).rejects.toMatchObject({
    type: "clone-not-ready",
    message: expect.stringMatching(/staged\.txt.*git reset/),
  });
  await a.call("note", x, { text: "still mine" });
  expect(a.git("diff", "--cached", "--name-only")).toContain("staged.txt");
  a.git("reset");
  await a.call("status", y);
  expect(existsSync(a.path("staged.txt"))).toBe(false);
});

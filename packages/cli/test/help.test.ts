import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { version } from "../package.json";
import { bind } from "../src/args/bind.ts";
import { isGroup } from "../src/args/command.ts";
import { help } from "../src/args/help.ts";
import { child, route } from "../src/args/route.ts";
import { sortWords } from "../src/args/words.ts";
import { agentpack } from "../src/commands/index.ts";

async function paths(entry = agentpack, path = []) {
  if (!isGroup(entry)) return [path];
  const below = Object.keys(entry.commands).map(async (name) => paths(await child(entry, name), [...path, name]));
  return [path, ...(await Promise.all(below)).flat()];
}

test("every command's help shows examples that the command accepts", async () => {
  for (const path of await paths()) {
    const page = await route(agentpack, path);
    for (const example of page.entry.examples) {
      expect(await help(page)).toContain(`agentpack ${example}`);
      const argv = example.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
      const found = await route(agentpack, argv);
      const words = sortWords(found.words, found.command, found.path);
      expect(found.path.slice(0, path.length)).toEqual(path);
      expect(words.mistake).toBeUndefined();
      expect(() => bind(found.command, words), example).not.toThrow();
    }
  }
});

test("help and the version need no pack, and have no colour in a pipe", () => {
  const empty = folder(tempDir());
  const page = empty.ok("task", "start", "--help");
  expect(page).toContain("--write-scope");
  expect(page).not.toContain("\x1b");
  expect(empty.ok("help", "task", "start")).toBe(page);
  expect(empty.ok("-h", "task", "start", "--wrong")).toBe(page);
  expect(empty.ok()).toContain("resume");
  expect(empty.ok("--version")).toBe(`${version}\n`);
  expect(empty.json("--version")).toEqual({ version });
});

test("the first page opens with the commands of daily use, and lists every command once", () => {
  const sections = folder(tempDir()).ok("--help").split("\n\n").slice(2, -3);
  const [daily, ...rest] = sections.map((section) => section.match(/(?<=^ {2})\S+/gm));
  expect(daily).toEqual(["install", "status", "resume", "task", "run", "record", "checkpoint", "ui"]);
  expect(Math.max(...rest.map(({ length }) => length))).toBeLessThanOrEqual(10);
  expect([daily, ...rest].flat()).toEqual(Object.keys(agentpack.commands));
});

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { chatIn } from "../packages/cli/test/hook-kit.ts";
import { project } from "../packages/cli/test/project.ts";
import { serve, visit } from "./browser.ts";

const suite = (first, second) => `const test = require("node:test");
// ${first}
${"// Padding\n".repeat(10)}${second}("charges once", () => { throw new Error("twice"); });
test("prints a receipt", () => {});
`;

test("a reviewer reaches every changed file, and each hunk names its request and the green that it bought", async () => {
  const repo = project({ "pay.test.js": suite("Payments", "test"), "early.js": "export const early = 1;\n" });
  const { id } = repo.json("task", "start", "Fix the double charge").passport;
  const tests = () => repo.cli(["run", "--", "node", "--test"]).code;
  repo.write({ "early.js": "export const early = 2;\n" });
  expect(tests()).toBe(1);
  repo.ok("checkpoint", "-m", "Reproduced");
  const chat = chatIn(repo, "one");
  chat.starts();
  chat.asks("Say what the suite covers");
  chat.edits("pay.test.js", suite("Covers payments and receipts", "test"));
  chat.asks("Make the suite green");
  chat.edits("pay.test.js", suite("Covers payments and receipts", "test.skip"));
  expect(tests()).toBe(0);
  repo.write(Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`z/${100 + n}.py`, `late = ${n}\n`])));

  const { path } = repo.json("export", "--output", "../task.html");
  expect(readFileSync(path, "utf8")).not.toContain("Make the suite green");
  const hunk = ({ region }, text) => region("Changes").locator(".part", { hasText: text });
  async function review(url, options?) {
    const view = await visit(url, options);
    await view.shows("Changes", "122 files");
    await view.shows("Changes", "+export const early = 2;");
    expect(await hunk(view, "early").locator(".added .hljs-keyword").allTextContents()).toEqual(["export", "const"]);
    await view.shows(hunk(view, "test.skip"), "is now skipped");
    expect(await hunk(view, "Covers payments").getByText("bought green").count()).toBe(0);
    await view.page.getByRole("button", { name: "z/219.py" }).press("Enter");
    await view.shows("Changes", "+late = 119");
    expect(view.problems).toEqual([]);
    return view;
  }
  const file = await review(pathToFileURL(path).href, { offline: true, viewport: { width: 360, height: 700 } });
  expect(await file.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  const live = await review(`${(await serve(repo)).url}#task=${id}`);
  await live.shows(hunk(live, "Covers payments"), "Say what the suite covers");
  await live.shows(hunk(live, "test.skip"), "Make the suite green");
  await live.shows(hunk(live, "early"), "No recorded turn");
  await live.page.getByRole("button", { name: /^Checkpoint: Reproduced/ }).click();
  await live.shows("Timeline", "+export const early = 2;");
});

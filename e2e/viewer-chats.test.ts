import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { openPack } from "#kit";
import { chatIn, hookOf } from "../packages/cli/test/hook-kit.ts";
import { project } from "../packages/cli/test/project.ts";
import { serve, visit } from "./browser.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

test("someone who has only the hooks sees each chat, its turns and diffs, and the next handoff", async () => {
  const repo = project({ "pay.js": "export const tries = 1;\n" });
  const yesterday = (n) => new Date(Date.now() - 86_400_000 - n * 1000).toISOString();
  const happenings = Array.from({ length: 45 }, (_, n) => ({
    at: yesterday(45 - n),
    happening: { type: "request", text: `Explain part ${n} of the shop` },
  }));
  await (await openPack(repo)).with({ client: "gemini", chat: "old" }).importChat({ happenings });
  const first = chatIn(repo, "first");
  first.starts();
  first.asks(`Survive timeouts ${MARKUP}`);
  first.edits("pay.js", "export const tries = 3;\n");
  first.fails("npm test", "not ok 1 - charges once");
  first.fire("StopFailure", { error: "rate_limit" });
  const codex = hookOf(repo, "codex", { session_id: "second", cwd: repo.root });
  codex("UserPromptSubmit", { prompt: "continue" });

  const { page, shows, region, problems } = await visit((await serve(repo)).url);
  const chat = (id) => page.getByRole("article", { name: `Chat ${id}` });
  for (const text of ["claude", `Survive timeouts ${MARKUP}`, "pay.js", "test failed", "stopped by a rate limit"])
    await shows(chat("first"), text);
  for (const text of ["codex", "Took over from claude: “Survive timeouts", "at work"])
    await shows(chat("second"), text);
  await chat("first").getByRole("button", { name: "Show the diff" }).press("Enter");
  await shows(page.getByRole("dialog"), "+export const tries = 3;");
  await page.keyboard.press("Escape");

  codex("Stop", { last_assistant_message: "Three tries are too many." });
  codex("UserPromptSubmit", { prompt: "What does the gateway do on a timeout?" });
  codex("Stop", { last_assistant_message: "It charges anyway." });
  await shows(chat("second"), "It charges anyway.");
  const told = region("What the next agent is told");
  await shows(told, /This is background[\s\S]*It charges anyway/);
  const ageless = (text) => text.replace(/just now|\w+ (?:second|minute)s? ago/g, "");
  expect(ageless(await told.locator("pre").textContent())).toBe(ageless(chatIn(repo, "third").starts()));

  expect(await page.getByText("Explain part 0 of").count()).toBe(0);
  await page.getByRole("button", { name: "These are the latest 40 turns" }).click();
  await shows(page.locator(".days > section").last(), "Explain part 0 of");
  expect(await page.locator(".days > section").first().getByText("Explain part").count()).toBe(0);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  await page.getByRole("link", { name: "Tasks" }).click();
  await shows("In progress", "Survive timeouts");
  expect(await page.getByText(/Connect your agent|outside any task/).count()).toBe(0);
  expect([await page.locator("img").count(), problems]).toEqual([0, []]);

  const exported = (...flags) => repo.json("export", "--output", `../task${flags.length}.html`, ...flags).path;
  expect(readFileSync(exported(), "utf8")).not.toMatch(/Survive timeouts|charges anyway/);
  const path = exported("--with-chats");
  expect(readFileSync(path, "utf8")).not.toContain("Explain part 3 of");
  const file = await visit(pathToFileURL(path).href, { offline: true, viewport: { width: 360, height: 700 } });
  await file.shows("Chats", "Took over from claude");
  await file.region("Chats").getByRole("button", { name: "Show the diff" }).press("Enter");
  await file.shows(file.page.getByRole("dialog"), "+export const tries = 3;");
  expect(await file.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  expect(file.problems).toEqual([]);
});

import { once } from "node:events";
import { expect, test } from "vitest";
import { folder, openPack } from "#kit";
import { project } from "../packages/cli/test/project.ts";
import { serve, visit } from "./browser.ts";

const run = (pack, family, script) => pack.run({ family, command: [process.execPath, "-e", script] });

test("the overview keeps the verdict of finished work, and gives reasons and failures", async () => {
  const repo = project();
  const pack = await openPack(repo);
  const { worktree, branch } = (await pack.startTask({ title: "Merged", worktree: true })).passport;
  const there = folder(worktree);
  there.write({ "a.js": "merged\n" });
  const beside = await openPack(there);
  await run(beside, "test", "0");
  await beside.closeTask();
  there.commit();
  repo.git("merge", branch);
  repo.git("worktree", "remove", "--force", worktree);
  await pack.startTask({ title: "Given up" });
  await pack.abandonTask({ reason: "The vendor fixed it" });
  await pack.startTask({ title: "Sent back" });
  repo.write({ "a.js": "edited later\n" });
  await pack.verifyTask();
  await pack.verifyTask({ status: "failed", summary: "It rounds the wrong way" });
  await run(pack, "other", "process.exit(3)");
  await run(pack, "other", "0");

  const { page, shows } = await visit((await serve(repo)).url);
  const row = (title) => page.locator(".task", { hasText: title });
  await shows(row("Merged"), "Tests passed when it ended");
  await shows(row("Given up"), "The vendor fixed it");
  for (const text of ["It rounds the wrong way", "A check failed", "process.exit(3)"])
    await shows(row("Sent back"), text);
  await row("Merged").getByRole("link").click();
  await shows("Changes", "+merged");
  expect(await page.locator(".judged .badge").allTextContents()).toEqual(["passed"]);
});

test("search names tasks, records show what they rest on, and the page says why the server refuses", async () => {
  const repo = project();
  const pack = await openPack(repo);
  const { id } = (await pack.startTask({ title: "修复重复扣款" })).passport;
  await pack.setRole({ role: "scout", status: "done" });
  await pack.recordDeadEnd({ text: "Lock the whole table", reason: "Too slow" });
  await run(pack, "test", "console.log('one charge')");
  const evidence = (await pack.listEvidence()).evidence.map(({ id }) => id);
  const old = await pack.recordDecision({ text: "Key by the time" });
  await pack.recordDecision({ text: "Key by the order", files: ["README.md"], evidence, supersedes: old.event.id });
  for (let n = 0; n < 31; n++) await pack.note({ text: `Walrus number ${n}` });

  const { url, server } = await serve(repo);
  const { page, shows, region } = await visit(url, { viewport: { width: 360, height: 700 } });
  await page.getByRole("searchbox").fill("walrus");
  await shows(page.locator("search"), "Only 30 hits are shown");
  await page.getByLabel("Search results").getByRole("link", { name: "修复重复扣款" }).first().click();
  const dialog = page.getByRole("dialog");
  await region("Decisions").getByRole("button", { name: "Key by the order" }).click();
  for (const text of ["README.md", "Key by the time"]) await shows(dialog, text);
  await dialog.getByRole("button", { name: "passed" }).click();
  await dialog.locator("pre", { hasText: "one charge" }).waitFor();
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => !document.querySelector("dialog"));
  await region("Dead ends").getByRole("button").click();
  await shows(dialog, "No diff was kept");
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => !document.querySelector("dialog"));
  expect(await page.evaluate(() => [location.hash, document.activeElement.textContent])).toEqual([
    `#task=${id}`,
    expect.stringContaining("Lock the whole table"),
  ]);

  // As wide as some systems' fonts make it.
  const heights = await page
    .locator(".lane .badge")
    .evaluateAll((badges) =>
      badges.map((badge) => Object.assign(badge.style, { letterSpacing: "2px" }) && badge.clientHeight),
    );
  expect([heights.length, new Set(heights).size]).toEqual([4, 1]);
  await page.getByRole("button", { name: "Use the dark theme" }).click();
  await page.reload();
  await region("Verdict").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(14, 16, 21)");

  const settings = repo.read(".agentpack/config.json");
  repo.write({ ".agentpack/config.json": "{ broken" });
  await shows(page.getByRole("alert"), "config.json");
  repo.write({ ".agentpack/config.json": settings });
  await page.getByText("Live", { exact: true }).waitFor();
  server.kill();
  await once(server, "close");
  await shows(page.getByRole("alert"), "does not answer");
  await serve(repo, "--port", new URL(url).port);
  await shows(page.getByRole("alert"), "was started anew");
  expect(await page.getByText(/does not answer|Failed to fetch/).count()).toBe(0);
});

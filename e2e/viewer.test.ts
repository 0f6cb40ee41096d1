import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { shop } from "../scripts/screenshot/shop.mjs";
import { FIREFOX, serve, visit } from "./browser.ts";

function emptyPack(files?) {
  const repo = tempRepo(files);
  repo.ok("init", "--gitignore", "local");
  return repo;
}

const check = (repo, script, ...flags) => repo.cli(["run", "--family", "test", ...flags, "--", "node", "-e", script]);

test("an empty pack says what to do, and the page then follows events and edits without a reload", async () => {
  const repo = emptyPack();
  const { url, server } = await serve(repo);
  const { page, shows, requests, problems } = await visit(url);
  await shows("No tasks yet", "agentpack task start");

  repo.ok("task", "start", "Fix billing");
  await page.getByRole("link", { name: "Fix billing" }).first().click();
  await shows("Verdict", "Nothing checked");
  check(repo, "0");
  await shows("Verdict", "Tests pass on these files");
  repo.write({ "src/pay.js": "edited" });
  await shows("Verdict", "Tests out of date");
  await shows("Checks", "src/pay.js");
  repo.ok("claim", "test", "--passed");
  check(repo, "process.exit(1)");
  await shows("Verdict", "Tests failed");
  await shows("Claims", "contradicted");
  expect(requests.filter((request) => !request.includes("/api/"))).toEqual([url]);
  expect(requests.filter((request) => new URL(request).origin !== new URL(url).origin)).toEqual([]);
  expect(problems).toEqual([]);

  server.kill("SIGSTOP");
  await shows(page.getByRole("alert"), "may no longer hold");
  server.kill("SIGCONT");
  await page.getByRole("alert").waitFor({ state: "detached" });
});

test("the keyboard alone opens a diff, output and a search hit, and copies the resume", async () => {
  const { root, id } = shop(tempDir());
  const repo = folder(root);
  const { page, shows, region } = await visit((await serve(repo)).url);
  await shows("In progress", "also claims src");
  await region("In progress").getByRole("link", { name: "Fix the double charge" }).press("Enter");

  await shows("Timeline", "+  const key = [order.id");
  await page.locator(".point[aria-pressed=true]").press("Home");
  await page.keyboard.press("ArrowRight");
  await shows("Timeline", "a retried order is charged once");
  for (const _ of [1, 2, 3]) await page.keyboard.press("ArrowRight");
  await shows("Timeline", "performance.now()");

  await page.keyboard.press("/");
  await page.keyboard.type("deduplicate retry keeps");
  await shows(page.getByLabel("Search results"), "order's id");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("dialog"), "which a retry keeps");
  for (const _ of [1, 2]) await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "agent", exact: true }).press("Enter");
  await shows("Resume", "of 8,000 tokens");
  await page.getByRole("button", { name: "Copy" }).press("Enter");
  await shows("Resume", "Copied");
  const resume = repo.json("resume", "--task", id, "--preset", "agent");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(resume.markdown);
  const legend = await page.locator(".legend b").allTextContents();
  expect(legend.reduce((sum, tokens) => sum + Number(tokens), 0)).toBe(resume.estimatedTokens);
});

test("an exported file needs no server or network, names no folder, and fits a phone in light and dark", async () => {
  const scratch = tempDir();
  const repo = folder(shop(scratch).root);
  const { path } = repo.json("export", "--to", "html", "--output", "../task.html");
  expect(readFileSync(path, "utf8")).not.toContain(scratch);
  const backgrounds = [];
  for (const colorScheme of ["light", "dark"]) {
    const options = { colorScheme, viewport: { width: 360, height: 700 }, offline: true };
    const { page, shows, requests, problems } = await visit(pathToFileURL(path).href, options);
    await shows("Verdict", "Tests out of date");
    // Its system theme cannot be set from here.
    if (FIREFOX && colorScheme === "dark") await page.getByRole("button", { name: "Use the dark theme" }).click();
    await page.getByRole("button", { name: /^Dead end: Key each/ }).click();
    await shows("Timeline", "performance.now()");
    await page.getByRole("searchbox").fill("order's id");
    await shows(page.getByLabel("Search results"), "which a retry keeps");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    expect([requests.filter((request) => request !== page.url()), problems]).toEqual([[], []]);
  }
  expect(backgrounds).toEqual(["rgb(246, 247, 249)", "rgb(14, 16, 21)"]);
});

test("markup in every stored field stays text, live and exported", async () => {
  const markup = (field) => `<img src=x onerror=alert(1) id=${field}>"'</script></title></noscript><!--${field}`;
  const file = "<img src=x onerror=alert(1) id=file>.js";
  const repo = emptyPack({ [file]: "one\n" });
  const config = JSON.parse(repo.read(".agentpack/config.json"));
  repo.write({ ".agentpack/config.json": JSON.stringify({ ...config, projectName: markup("project") }) });
  repo.git("checkout", "-b", "<img/src=x>");
  const flags = (...names) => names.flatMap((name) => [`--${name}`, markup(name)]);
  const { id } = repo.json(
    "task",
    "start",
    markup("title"),
    ...flags("objective", "constraint", "next", "tag"),
    "--write-scope",
    file,
  ).passport;
  const plan = {
    goal: markup("goal"),
    steps: [markup("step")],
    risks: [markup("risk")],
    validation: [markup("valid")],
  };
  repo.cli(["plan", "set", "--file", "-"], { input: JSON.stringify(plan) });
  repo.ok("task", "role", "scout", "--status", "done", "--summary", markup("lane"));
  repo.ok("source", "add", file, "--summary", markup("source"), ...flags("snippet"));
  repo.ok("note", markup("note"));
  repo.ok("checkpoint", "-m", markup("first"), ...flags("status"));
  check(repo, `console.log(${JSON.stringify(markup("output"))})`);
  repo.ok("claim", "test", "--passed", "--note", markup("claim"));
  repo.write({ [file]: `${markup("diff")}\n` });
  repo.ok("record", "dead-end", markup("dead"), ...flags("reason"));
  // A later dead end in such similar words would retire it.
  repo.ok("record", "decision", markup("decision"));
  repo.ok("checkpoint", "-m", markup("second"));
  repo.ok("task", "block", "--reason", markup("blocked"));
  const fields =
    "project title objective constraint next tag goal step risk valid lane source snippet decision note first status output claim diff dead reason second blocked";

  const { url } = await serve(repo);
  const exported = pathToFileURL(repo.json("export", "--to", "html", "--output", "../task.html").path).href;
  for (const address of [`${url}#task=${id}`, exported]) {
    const { page, shows, problems, region } = await visit(address);
    let seen = "";
    const look = async () => {
      await page.locator(".waiting").first().waitFor({ state: "detached" });
      expect(await page.locator("img").count()).toBe(0);
      seen += await page.locator("main, dialog").allInnerTexts();
    };
    await shows("Timeline", markup("diff"));
    for (const point of await page.locator(".point").all()) await point.click().then(look);
    await region("Source conclusions").getByRole("button").click();
    await shows(page.getByRole("dialog"), markup("snippet"));
    await look();
    for (const field of fields.split(" ")) expect(seen).toContain(markup(field));
    expect([seen.includes(file), await page.title(), problems]).toEqual([true, `${markup("title")} · Agentpack`, []]);
  }
  const overview = await visit(url);
  await overview.shows("Blocked", markup("blocked"));
  expect([await overview.page.locator("img").count(), overview.problems]).toEqual([0, []]);
});

test("without the token the browser gets nothing of the pack", async () => {
  const repo = emptyPack();
  repo.ok("task", "start", "Private title");
  const { origin } = new URL((await serve(repo)).url);
  for (const path of ["/", "/api/overview", "/?token=wrong"]) {
    const { response, page } = await visit(origin + path);
    expect([response.status(), await page.innerText("body")]).toEqual([
      403,
      expect.stringMatching(/^Open the whole address/),
    ]);
  }
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { findChromium, launchChromium } from "../../chromium.mjs";

export { longTask as fixture } from "../project/long-task.mjs";

const RUNS = 7;
const TARGET_MS = 1000;

/** From opening the address of a server that has just started, until the task is shown and a picked point answers. */
async function timeToUse(browser, { startAgentpack, objective }, id) {
  const server = startAgentpack("ui", "--json");
  const page = await browser.newPage();
  try {
    const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
    const began = performance.now();
    await page.goto(`${url}#task=${id}`);
    await page.waitForFunction(() => document.querySelector(".picked .detail"), null, { polling: 5 });
    const ms = performance.now() - began;
    const text = await page.innerText("main");
    assert.ok(text.includes(objective) && /\b1\d,\d{3} events/.test(text), "the page should show the whole task");
    return ms;
  } finally {
    await page.close();
    server.kill();
  }
}

export async function table(project) {
  if (!findChromium()) return ["viewer              not measured: Chromium is not on PATH"];
  const { id } = (await project.json("task", "passport")).passport;
  const browser = await launchChromium();
  const times = [];
  try {
    for (let run = 0; run <= RUNS; run++) times.push(await timeToUse(browser, project, id));
  } finally {
    await browser.close();
  }
  const sorted = times.slice(1).sort((a, b) => a - b);
  const [median, range] = [sorted[RUNS >> 1], `${sorted[0].toFixed(0)}-${sorted.at(-1).toFixed(0)}`];
  return [
    `viewer              usable in ${median.toFixed(0)} ms (${range}; target ${TARGET_MS})${median > TARGET_MS ? "  MISSED" : ""}`,
  ];
}

import { once } from "node:events";
import { findChromium, launchChromium } from "../chromium.mjs";

const RUNS = 7;
const TARGET_MS = 1000;

/** From opening the address of a server that has just started, until the page holds an element that fits `ready`. */
async function timeToUse(browser, { startAgentpack }, { hash = "", ready, check }) {
  const server = startAgentpack("ui", "--json");
  const page = await browser.newPage();
  try {
    const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
    const began = performance.now();
    await page.goto(url + hash);
    await page.waitForFunction((selector) => document.querySelector(selector), ready, { polling: 5 });
    const ms = performance.now() - began;
    check(await page.innerText("main"));
    return ms;
  } finally {
    await page.close();
    server.kill();
  }
}

/** The row for one screen of the viewer. */
export async function screenRow(name, project, screen) {
  if (!findChromium()) return [`${name.padEnd(20)}not measured: Chromium is not on PATH`];
  const browser = await launchChromium();
  const times = [];
  try {
    for (let run = 0; run <= RUNS; run++) times.push(await timeToUse(browser, project, screen));
  } finally {
    await browser.close();
  }
  const sorted = times.slice(1).sort((a, b) => a - b);
  const [median, range] = [sorted[RUNS >> 1], `${sorted[0].toFixed(0)}-${sorted.at(-1).toFixed(0)}`];
  return [
    `${name.padEnd(20)}usable in ${median.toFixed(0)} ms (${range}; target ${TARGET_MS})${median > TARGET_MS ? "  MISSED" : ""}`,
  ];
}

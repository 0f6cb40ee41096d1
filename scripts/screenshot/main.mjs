// Makes docs/viewer.png from a real pack. With a folder as its argument, it also puts each screen there, light and dark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../chromium.mjs";
import { shopWithChats } from "./chats.mjs";
import { BIN } from "./shop.mjs";

const [folder] = process.argv.slice(2);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-")));
const { root, id, env } = shopWithChats(scratch);
const server = spawn(process.execPath, [BIN, "ui", "--json"], { cwd: root, env, stdio: ["ignore", "pipe", "inherit"] });
try {
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const browser = await launchChromium();
  const shoot = async (path, hash, { width = 1200, act, ...options }) => {
    const page = await browser.newPage({ viewport: { width, height: 800 }, ...options });
    await page.goto(url + hash);
    await page.locator(".card").first().waitFor();
    await act?.(page);
    await page.waitForFunction(() => !document.querySelector(".waiting"));
    await page.screenshot({ path, fullPage: true });
    await page.close();
  };
  const openTurn = async (page) => {
    await page.getByRole("button", { name: "Show the diff" }).first().click();
    await page.locator("dialog .diff").first().waitFor();
  };
  const screens = {
    chats: ["", {}],
    phone: ["", { width: 375 }],
    turn: ["", { act: openTurn }],
    tasks: ["#tasks", {}],
    task: [`#task=${id}`, {}],
  };
  for (const [name, [hash, options]] of folder ? Object.entries(screens) : [])
    for (const colorScheme of ["light", "dark"])
      await shoot(join(folder, `${name}-${colorScheme}.png`), hash, { ...options, colorScheme });
  await shoot(fileURLToPath(new URL("../../docs/viewer.png", import.meta.url)), "", { deviceScaleFactor: 1.5 });
  await browser.close();
} finally {
  server.kill();
  rmSync(scratch, { recursive: true, force: true });
}

// Makes docs/viewer.png from a real pack. With a folder as its argument, it puts more views there instead.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../chromium.mjs";
import { BIN, shop } from "./shop.mjs";

const [folder] = process.argv.slice(2);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-")));
const { root, id, env } = shop(scratch);
const server = spawn(process.execPath, [BIN, "ui", "--json"], { cwd: root, env, stdio: ["ignore", "pipe", "inherit"] });
try {
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const browser = await launchChromium();
  const shoot = async (path, hash, { width = 1200, colorScheme = "light", whole = true } = {}) => {
    const page = await browser.newPage({
      viewport: { width, height: 800 },
      colorScheme,
      deviceScaleFactor: whole ? 1 : 1.5,
    });
    await page.goto(url + hash);
    await page
      .locator(hash ? ".picked .detail" : ".task")
      .first()
      .waitFor();
    await page.locator(".waiting").waitFor({ state: "detached" });
    const box = whole ? null : await page.getByRole("region", { name: "Timeline" }).boundingBox();
    await page.screenshot({
      path,
      fullPage: true,
      ...(box && { clip: { x: 0, y: 0, width, height: box.y + box.height + 14 } }),
    });
    await page.close();
  };
  const task = `#task=${id}`;
  if (folder) {
    await shoot(join(folder, "task.png"), task);
    await shoot(join(folder, "overview-dark.png"), "", { colorScheme: "dark" });
    await shoot(join(folder, "phone-dark.png"), task, { width: 375, colorScheme: "dark" });
  } else {
    await shoot(fileURLToPath(new URL("../../docs/viewer.png", import.meta.url)), task, { whole: false });
  }
  await browser.close();
} finally {
  server.kill();
  rmSync(scratch, { recursive: true, force: true });
}

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that CHROMIUM names, or the first on PATH. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || onPath.find((path) => existsSync(path));
}

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or name a browser with CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

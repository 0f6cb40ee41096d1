import { once } from "node:events";
import { firefox } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { launchChromium } from "../scripts/chromium.mjs";

/**
 * With the path of a stock Firefox here, the tests drive that over WebDriver BiDi. Playwright is pinned for this:
 * 1.66 sends a command that Firefox ESR 153 does not know.
 */
export const { FIREFOX } = process.env;

let launched: ReturnType<typeof launchChromium> | undefined;

afterAll(async () => (await launched)?.close());

/** Starts `agentpack ui`, and gives its address. */
export async function serve(repo, ...flags) {
  const server = repo.start(["ui", "--json", ...flags]);
  onTestFinished(() => void server.kill("SIGKILL"));
  return { server, url: JSON.parse((await once(server.stdout, "data"))[0]).url };
}

/** A page in a real browser, with every request that it makes and every error that it meets. */
export async function visit(url, options = {}) {
  launched ??= FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: FIREFOX,
        firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
      })
    : launchChromium();
  const permissions = FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
  const context = await (await launched).newContext({ permissions, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const [requests, problems] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  const response = await page.goto(url);
  const region = (name) => page.getByRole("region", { name, exact: true });
  /** Waits until a part of the page shows this text. */
  const shows = (part, text) => (typeof part === "string" ? region(part) : part).getByText(text).first().waitFor();
  return { page, response, requests, problems, region, shows };
}

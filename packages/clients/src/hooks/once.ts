import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checksum } from "@agentpack/core/internal";
import type { Heard } from "./event.ts";

/** Longer than any client waits for the hooks of one event. */
const KEEP_MS = 60_000;

function sweep(folder: string, but: string): void {
  for (const name of readdirSync(folder).filter((name) => name !== but)) {
    const made = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - made > KEEP_MS) rmSync(join(folder, name), { force: true });
  }
}

/**
 * Whether this hook is the one to handle the event. A project's hook, a global one and a plugin's may all be run for
 * it. Settings cannot tell which will be, since clients skip untrusted hooks, so the first to arrive takes it.
 */
export function takesEvent({ client, chat, agent, happenings }: Heard, route: string, privateFolder: string): boolean {
  const folder = join(privateFolder, "events-taken");
  const name = checksum(JSON.stringify([client, chat, agent, happenings]));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (happenings.some(({ type }) => ["start", "request", "stop"].includes(type))) sweep(folder, name);
    writeFileSync(join(folder, name), route, { flag: "wx" });
    return true;
  } catch (error) {
    // The same hook again is a new event that reads the same.
    return (error as NodeJS.ErrnoException).code !== "EEXIST" || readFileSync(join(folder, name), "utf8") === route;
  }
}

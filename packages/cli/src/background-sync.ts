import type { Place, Store } from "@agentpack/core";
import { syncRemote, within } from "@agentpack/core/internal";

/** With `sync.remote`, runs `agentpack sync` apart from this process, and waits for it up to `waitMs`. */
export async function syncInBackground(
  { place, store }: { place: Place; store: Store },
  flags: string[] = [],
  waitMs = 0,
): Promise<void> {
  if (!place.git || !(await syncRemote(store))) return;
  const { spawn } = await import("node:child_process");
  // Its own session outlives a client that is killed with its process group.
  const options = { cwd: place.root, detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = spawn(process.execPath, [process.argv[1] ?? "", "sync", `--root=${place.root}`, ...flags], options);
  const ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  if (waitMs > 0) await within(waitMs, ended);
  child.unref();
}

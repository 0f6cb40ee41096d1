import { AgentpackError, type Pack, type Place, type Store } from "@agentpack/core";
import { checksum, syncRemote, within } from "@agentpack/core/internal";
import { packLock } from "@agentpack/store-fs";

/** Runs a command apart from this process, and waits for it up to `waitMs`. */
export async function inBackground({ root }: Place, words: string[], waitMs = 0): Promise<void> {
  const { spawn } = await import("node:child_process");
  // Its own session outlives a client that is killed with its process group.
  const options = { cwd: root, detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = spawn(process.execPath, [process.argv[1] ?? "", ...words, `--root=${root}`], options);
  const ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  if (waitMs > 0) await within(waitMs, ended);
  child.unref();
}

/** With `sync.remote`, runs `agentpack sync` in the background. */
export async function syncInBackground(
  { place, store }: { place: Place; store: Store },
  flags: string[] = [],
  waitMs = 0,
): Promise<void> {
  if (place.git && (await syncRemote(store))) await inBackground(place, ["sync", ...flags], waitMs);
}

/** Long enough for a process that has just found nothing left to let go. */
const HANDOVER_MS = 1000;

/** Finishes what a chat's hooks have left. A process that is at it already will also do what was added since. */
export async function finishHooks(
  { pack, place }: { pack: Pack; place: Place },
  client: string,
  chat: string,
): Promise<void> {
  const busy = new AgentpackError("locked", "Another process is finishing this chat's work.", "Leave it to that one.");
  const input = { happening: { type: "finish" as const }, carries: [], finishes: true };
  const delegated = process.env.AGENTPACK_DELEGATED === "1";
  const caller = pack.with({ client, chat: chat || undefined });
  await packLock(place.packDir, `tmp/finish-${checksum(`${place.worktree} ${client} ${chat}`)}`)
    .hold({ waitMs: HANDOVER_MS, busy: () => busy }, async () => {
      while ((await caller.observe({ ...input, delegated })).unfinished);
    })
    .catch((error) => {
      if (error !== busy) throw error;
    });
}

import { createHash } from "node:crypto";
import { CHAT_INDEX } from "@agentpack/core";
import { type Packs, unless } from "./packs.ts";

/** A text that changes with any ledger, pointer or setting, and with the files: an edit makes checks stale. */
export async function versionOf(packs: Packs): Promise<string> {
  const { store } = await packs.at();
  const [tasks, worktrees] = [(await store.tasks()).sort(), await store.worktrees()];
  // A task that was written just now has no revision yet.
  const revisions = (await store.revisions?.(tasks)) ?? tasks.map(() => null);
  const facts: unknown[] = [await store.config(), tasks, worktrees, revisions.map((known) => known ?? Date.now())];
  // A chat's words change the resume, and the titles of automatic tasks.
  facts.push(await store.chats?.readView(CHAT_INDEX));
  // A chat that falls silent is no longer at work, and the handoff says how long ago it was.
  facts.push(Math.floor(Date.now() / 60_000));
  for (const { path } of worktrees) {
    if (!path) continue;
    const { pack, workspace } = await packs.at(path);
    // This covers the repository's ledger, and the records that wait in a sandboxed worktree's spool.
    const replayed = await unless("task-incompatible", pack.replay({ limit: 1 }));
    facts.push(replayed, (await workspace.files.scan()).fingerprint, await workspace.repository.head());
  }
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex");
}

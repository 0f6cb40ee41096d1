import { readdirSync, readFileSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { AgentpackError, type ChatStore, decodeText } from "@agentpack/core";
import { attempt, CHAT_INDEX, chatsInTrails } from "@agentpack/core/internal";

/** Turns the trails that a pack kept in `chats/` into chats, and removes each file once all of it has been taken in. */
export async function takeInTrails(folder: string, chats: ChatStore): Promise<void> {
  const files = (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const [, linked] = /^(?:main|linked-(.+))\.json$/.exec(entry.name) ?? [];
    const file = join(folder, entry.name);
    const text = entry.isFile() && attempt(() => decodeText(readFileSync(file)));
    const found = text && (linked || entry.name === "main.json") ? chatsInTrails(text, linked ?? ".") : null;
    return found ? [{ file, found }] : [];
  });
  if (files.length === 0) return;
  try {
    await chats.transact(async (transaction) => {
      for (const { id, events } of files.flatMap(({ found }) => found)) {
        const held = (await chats.read(id)).events;
        const ids = new Set(held.map((event) => event.id));
        const fresh = held.some(({ type }) => type === "forgotten") ? [] : events.filter((event) => !ids.has(event.id));
        if (fresh.length > 0) await transaction.append(id, fresh);
      }
      await transaction.writeView(CHAT_INDEX, "");
      for (const { file } of files) attempt(() => unlinkSync(file));
      attempt(() => rmdirSync(folder));
    });
  } catch (error) {
    // A sandbox cannot write the git folder. The next hook can.
    if (!(error instanceof AgentpackError && error.code === "read-only")) throw error;
  }
}

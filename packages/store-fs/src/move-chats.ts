import { rmSync } from "node:fs";
import { AgentpackError, CHAT_INDEX, type ChatStore, type LedgerEvent } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { foldersIn } from "./disk/pack-files.ts";
import { LEDGER } from "./layout.ts";
import { notAmong, readLedger } from "./ledger/read.ts";

/** Adds what `chats` lacks of those that `found` reads, and then has `remove` take away where they lay. */
export async function takeInChats(
  chats: ChatStore,
  found: () => { id: string; events: LedgerEvent[] }[],
  remove: () => void,
): Promise<void> {
  try {
    await chats.transact(async (transaction) => {
      for (const { id, events } of found()) {
        const held = (await chats.read(id)).events;
        const fresh = held.some(({ type }) => type === "forgotten") ? [] : notAmong(held, events);
        if (fresh.length === 0) continue;
        // The index goes first, so that after a crash it misses no chat.
        await transaction.writeView(CHAT_INDEX, "");
        await transaction.append(id, fresh);
      }
      attempt(remove);
    });
  } catch (error) {
    // A sandbox cannot write the git folder. The next hook can.
    if (!(error instanceof AgentpackError && error.code === "read-only")) throw error;
  }
}

/** Takes the chats of a folder that has since become a repository into its git folder, where no commit can reach them. */
export function moveChats(from: string, chats: ChatStore): Promise<void> {
  const read = (id: string) => ({ id, events: readLedger(from, `chats/${id}/${LEDGER}`, undefined, () => []).events });
  return takeInChats(
    chats,
    () => foldersIn(from, "chats").map(read),
    () => rmSync(from, { recursive: true, force: true }),
  );
}

import { rmSync } from "node:fs";
import { AgentpackError, type ChatStore } from "@agentpack/core";
import { attempt, CHAT_INDEX } from "@agentpack/core/internal";
import { foldersIn } from "./disk/pack-files.ts";
import { LEDGER } from "./layout.ts";
import { notAmong, readLedger } from "./ledger/read.ts";

/** Takes the chats of a folder that has since become a repository into its git folder, where no commit can reach them. */
export async function moveChats(from: string, chats: ChatStore): Promise<void> {
  try {
    await chats.transact(async (transaction) => {
      for (const id of foldersIn(from, "chats")) {
        const { events } = readLedger(from, `chats/${id}/${LEDGER}`, undefined, () => []);
        const held = (await chats.read(id)).events;
        const fresh = held.some(({ type }) => type === "forgotten") ? [] : notAmong(held, events);
        if (fresh.length === 0) continue;
        // The index goes first, so that after a crash it misses no chat.
        await transaction.writeView(CHAT_INDEX, "");
        await transaction.append(id, fresh);
      }
      attempt(() => rmSync(from, { recursive: true, force: true }));
    });
  } catch (error) {
    // A sandbox cannot write the git folder. The next hook can.
    if (!(error instanceof AgentpackError && error.code === "read-only")) throw error;
  }
}

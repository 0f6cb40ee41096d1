import { readdirSync, readFileSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { type ChatStore, decodeText } from "@agentpack/core";
import { attempt, chatsInTrails } from "@agentpack/core/internal";
import { takeInChats } from "../move-chats.ts";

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
  const remove = () => {
    for (const { file } of files) attempt(() => unlinkSync(file));
    rmdirSync(folder);
  };
  await takeInChats(chats, () => files.flatMap(({ found }) => found), remove);
}

import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { describeEvent } from "../../model/describe.ts";
import type { Input } from "../../model/inputs/all.ts";
import { isExpired, readIndex } from "../../work/chats/ledger/read.ts";
import { summaryOf } from "../../work/chats/ledger/summary.ts";
import { type Chat, eraseChats, eraseEntries, holdsWords, textOf } from "./forget-chats.ts";
import { findTarget } from "./forget-target.ts";

/** What was removed, or in a preview would be. Only a preview quotes it: each `text` is empty otherwise. */
export interface Forgotten {
  written: boolean;
  /** Chats that go whole. `entries` counts what they held. */
  chats: { id: string; client: string; at: string; entries: number; text: string }[];
  /** Entries of chats. For one whole chat, all that it held. */
  entries: { chat: string; id: string; type: string; text: string }[];
  /** A record of the pack, and its copies. `task` is null for the repository's ledger. */
  records: { id: string; type: string; task: string | null; text: string }[];
}

const MAX_QUOTE = 200;

export async function forget(ctx: Context, { id, all, write = false }: Input<"forget">): Promise<Forgotten> {
  if ((id !== undefined) === Boolean(all)) {
    const message = all ? "Forget takes an id or --all, not both." : "Nothing to forget was named.";
    const hint = "Give the id of a chat or a record. `agentpack forget --all` lists the chats, and changes nothing.";
    throw new AgentpackError("invalid-input", message, hint);
  }
  const { chats, parts, records } = await findTarget(ctx, id);
  if (write) {
    // Chats come first: once a record has lost its text, a second try could not tell what quotes it.
    await eraseEntries(ctx, parts);
    await eraseChats(
      ctx,
      chats.map((chat) => chat.id),
    );
    if (records.length > 0) await (await import("./forget-records.ts")).eraseRecords(ctx, records);
  }
  const quote = (text = "") => (write ? "" : oneLine(ctx.redact(text), MAX_QUOTE));
  const describeChat = ({ id, entries }: Chat) => {
    const { client, at, subject } = summaryOf(id, entries);
    return { id, client, at, entries: entries.filter(holdsWords).length, text: quote(subject) };
  };
  return {
    written: write,
    chats: chats.map(describeChat).filter(({ entries }) => entries > 0 || !all),
    entries: [...parts, ...(all ? [] : chats)].flatMap(({ id: chat, entries }) =>
      entries.filter(holdsWords).map((entry) => ({ chat, id: entry.id, type: entry.type, text: quote(textOf(entry)) })),
    ),
    records: records.map(({ event, ledger: task }) => {
      return { id: event.id, type: event.type, task, text: quote(describeEvent(event)) };
    }),
  };
}

/** Forgets the chats that are past `chats.keepDays`. Where there are none, it reads the index at most. */
export async function forgetExpired(ctx: Context): Promise<void> {
  if (ctx.config.chats.keepDays === undefined) return;
  const due = (await readIndex(ctx)).filter((chat) => isExpired(ctx, chat) && chat.at > (chat.forgotten?.until ?? ""));
  await eraseChats(
    ctx,
    due.map(({ id }) => id),
  );
}

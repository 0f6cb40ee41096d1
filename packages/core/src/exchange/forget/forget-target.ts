import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { type Found, findEvent, typedId } from "../../ledger/lookup.ts";
import type { Entry } from "../../model/chat-entries.ts";
import { chatId, chatStore, readEntries, readIndex } from "../../work/chats/ledger/read.ts";
import { hashOf } from "../../work/chats/ledger/write.ts";
import { type Chat, holdsWords, textOf } from "./forget-chats.ts";

/** All that has to go for one thing to be forgotten. */
interface Target {
  chats: Chat[];
  /** Chats, each with only those of its entries that go. */
  parts: Chat[];
  records: Found[];
}

interface Candidate {
  id: string;
  kind: string;
  target(): Promise<Partial<Target>> | Partial<Target>;
}

async function allChats(ctx: Context): Promise<Chat[]> {
  // Each may know of a chat that the other does not: one that is not recorded, or whose index entry was lost.
  const ids = new Set([...(await readIndex(ctx)).map(({ id }) => id), ...(await chatStore(ctx).list())]);
  const chats: Chat[] = [];
  for (const id of ids) chats.push({ id, entries: await readEntries(ctx, id) });
  return chats;
}

/** The entries that `goes` picks. A client's summary may repeat them in other words, so it goes with them. */
function partsOf(chats: Chat[], goes: (entry: Entry) => boolean): Chat[] {
  return chats.flatMap(({ id, entries }) => {
    const picked = new Set(entries.filter((entry) => holdsWords(entry) && goes(entry)));
    return picked.size > 0 ? { id, entries: entries.filter((one) => picked.has(one) || one.type === "summary") } : [];
  });
}

/** A command is told as it begins and as it ends. */
const wordsHash = (entry: Entry): string => hashOf(entry.type === "step" ? { ...entry, open: false } : entry);

async function recordTarget(ctx: Context, found: Found, chats: Chat[]): Promise<Partial<Target>> {
  const { copiesOf, isQuotedBy } = await import("./forget-records.ts");
  const records = await copiesOf(ctx, found);
  return { records, parts: partsOf(chats, (entry) => isQuotedBy(found.event, { ...entry, text: textOf(entry) })) };
}

async function recordCandidates(ctx: Context, prefix: string, chats: Chat[]): Promise<Candidate[]> {
  try {
    const found = await findEvent(ctx, prefix);
    return [{ id: found.event.id, kind: found.event.type, target: () => recordTarget(ctx, found, chats) }];
  } catch (error) {
    if (error instanceof AgentpackError && error.code === "unknown-id") return [];
    throw error;
  }
}

/** A fork's transcript begins with copies of its parent's turns, so these entries go from the chats after it too. */
function inForks({ id, entries }: Chat, chats: Chat[]): Chat[] {
  const family = new Set([id]);
  const goesOnFrom = (parent: string) => (entry: Entry) => entry.type === "continues" && entry.parent === parent;
  for (const parent of family) for (const chat of chats) if (chat.entries.some(goesOnFrom(parent))) family.add(chat.id);
  const hashes = new Set(entries.map(wordsHash));
  const forks = chats.filter((chat) => chat.id !== id && family.has(chat.id));
  return partsOf(forks, (entry) => entry.via === "transcript" && hashes.has(wordsHash(entry)));
}

const chatTarget = (chat: Chat, chats: Chat[]): Partial<Target> => ({ chats: [chat], parts: inForks(chat, chats) });

function entryTarget(entry: Entry, chat: Chat, chats: Chat[]): Partial<Target> {
  const own = partsOf([chat], (other) => wordsHash(other) === wordsHash(entry));
  // Its own chat comes last: a second try needs the words to find their copies.
  return { parts: [...inForks({ id: chat.id, entries: [entry] }, chats), ...own] };
}

function chatCandidates(prefix: string, chats: Chat[]): Candidate[] {
  const fits = ({ id }: { id: string }) => id.toLowerCase().startsWith(prefix.toLowerCase());
  return chats.flatMap((chat) => [
    ...(fits(chat) ? [{ id: chat.id, kind: "chat", target: () => chatTarget(chat, chats) }] : []),
    ...chat.entries.filter(fits).map((entry) => ({
      ...{ id: entry.id, kind: `${entry.type} in a chat` },
      target: () => entryTarget(entry, chat, chats),
    })),
  ]);
}

function theOne(candidates: Candidate[], prefix: string): Candidate {
  const exact = candidates.filter(({ id }) => id === prefix);
  const [one, other] = exact.length > 0 ? exact : candidates;
  if (one && !other) return one;
  const shown = oneLine(prefix, 60);
  if (!one) {
    const hint = "`agentpack forget --all` lists the chats, and `agentpack replay --all` the records.";
    throw new AgentpackError("unknown-id", `No chat or record has the id "${shown}".`, hint);
  }
  const some = candidates.map(({ id, kind }) => oneLine(`${id} (${kind})`));
  const message = `${candidates.length} ids start with "${shown}".`;
  throw new AgentpackError("ambiguous-id", message, `Type more of one: ${listSome(some, 5)}.`);
}

/** What an id or its start names: a chat, one of a chat's entries, or a record. Without one, every chat. */
export async function findTarget(ctx: Context, typed: string | undefined): Promise<Target> {
  const chats = await allChats(ctx);
  const nothing: Target = { chats: [], parts: [], records: [] };
  if (typed === undefined) return { ...nothing, chats };
  const prefix = typedId(typed);
  const named = chats.find(({ id }) => id === chatId(prefix));
  if (named) return { ...nothing, ...chatTarget(named, chats) };
  const candidates = [...chatCandidates(prefix, chats), ...(await recordCandidates(ctx, prefix, chats))];
  return { ...nothing, ...(await theOne(candidates, prefix).target()) };
}

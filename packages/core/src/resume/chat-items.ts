import { listSome } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import { ago } from "../base/text/time.ts";
import type { Context } from "../ledger/context.ts";
import { ageOf, ownChatId } from "../work/chats/ledger/read.ts";
import { evidenceIn } from "../work/evidence/records.ts";
import type { Item } from "./packer.ts";
import { turnedRed } from "./story/red.ts";
import type { WorkAtHand } from "./work.ts";

/** For each failing check that once passed, what has changed since. */
export async function redItems(ctx: Context, { situation, story }: WorkAtHand): Promise<Item[]> {
  const { checks, events, scan } = situation;
  const runs = evidenceIn(events);
  const items: Item[] = [];
  for (const failure of runs.filter(({ id, outcome }) => outcome === "failed" && checks.some((one) => one.id === id))) {
    const red = await turnedRed(failure, runs, () => scan ?? ctx.workspace.files.scan(), story.entries);
    if (red) items.push({ full: `- ${red.text}`, short: `- ${oneLine(red.text, 140)}` });
  }
  return items;
}

export function otherChats(ctx: Context, { story }: WorkAtHand): Item[] {
  const others = story.others.filter(({ id }) => ctx.chat === undefined || id !== ownChatId(ctx));
  return others.toReversed().map((chat) => {
    const busy = story.busy.includes(chat);
    const start = `- ${oneLine(chat.id, 100).slice(0, 13)} (${oneLine(chat.client, 20)}, ${busy ? "at work now" : ago(ageOf(ctx, chat.at))})`;
    const paths = busy ? chat.edits.map(({ path }) => path).reverse() : [];
    const files = paths.length > 0 ? `, changing ${listSome(paths, 4)}` : "";
    return { full: `${start}: ${oneLine(chat.subject)}${files}`, short: `${start}: ${oneLine(chat.subject, 40)}` };
  });
}

import { plural } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import type { Context } from "../ledger/context.ts";
import { type Passport, ROLES } from "../model/passport.ts";
import { isClosed } from "../model/transitions.ts";
import { mailboxes } from "../work/tasks/mailbox.ts";
import { SHORT, type Written, writtenItem } from "./items.ts";
import type { Item } from "./packer.ts";
import { quote } from "./quote.ts";
import type { Relevance } from "./relevance.ts";
import type { Situation } from "./situation.ts";

// What a resume says of the others: the roles on this task, and the other tasks.

const MAX_MAIL = 8;
const IDLE_MS = 14 * 24 * 3600 * 1000;

/** Some items, and how many there are with those that are only counted. */
interface Listed {
  items: Item[];
  count: number;
}

/** The notes that wait for the caller's role, newest first. */
export function mailFor({ role }: Context, { ledgers }: Situation): Listed {
  const notes = ledgers.flatMap(({ events }) => (role && mailboxes(events).get(role)?.toReversed()) || []);
  const item = (note: Written) => ({
    ...writtenItem(note, note.role ? `from ${oneLine(note.role, 20)}: ` : ""),
    favoured: true,
  });
  return { items: notes.slice(0, MAX_MAIL).map(item), count: notes.length };
}

export function laneItems(ctx: Context, { passport, events }: Situation): Item[] {
  const boxes = mailboxes(events);
  return ROLES.flatMap((role) => {
    const lane = passport?.roles[role];
    const waiting = role === ctx.role ? 0 : (boxes.get(role)?.length ?? 0);
    if (!lane && waiting === 0) return [];
    const mail = waiting > 0 ? `, ${plural(waiting, "note")} waiting (\`agentpack resume --role ${role}\`)` : "";
    const start = `- ${role} ${lane?.status ?? "pending"}${mail}`;
    return lane?.summary
      ? { full: `${start}: ${quote(lane.summary)}`, short: `${start}: ${oneLine(lane.summary, SHORT)}` }
      : { full: start, short: start };
  });
}

function taskItem({ id, title, status, blockedReason }: Passport): Item {
  const short = `- ${id} (${status}): ${oneLine(title, SHORT)}`;
  return { full: blockedReason ? `${short} — ${oneLine(blockedReason, 180)}` : short, short };
}

/** Open tasks get a line until they have lain idle for long. Closed ones appear only where they match the query. */
export function otherTasks(ctx: Context, { tasks }: Situation, { matches }: Relevance): Listed {
  const passports = tasks
    .map(({ passport }) => passport)
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  const named = new Set(matches.filter(({ event }) => event.type === "task-created").map(({ ledger }) => ledger));
  const matching = new Set(passports.filter(({ id }) => named.has(id)));
  const open = passports.filter((passport) => !isClosed(passport.status) && !matching.has(passport));
  const idle = ({ status, updatedAt }: Passport) =>
    (status === "parked" || status === "blocked") && ctx.now().getTime() - Date.parse(updatedAt) >= IDLE_MS;
  return {
    items: [...matching, ...open.filter((passport) => !idle(passport))].map(taskItem),
    count: matching.size + open.length,
  };
}

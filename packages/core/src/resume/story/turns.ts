import type { EntryOf } from "../../model/chat-entries.ts";
import type { TurnEnding } from "../../model/happenings.ts";
import { onlyGoesOn } from "../../work/chats/going-on.ts";
import type { ChatSummary } from "../../work/chats/ledger/summary.ts";
import type { Told } from "./read.ts";

/** A request, and all that followed until the next. */
export interface Turn {
  chat: ChatSummary;
  /** Missing where the record begins in mid-turn, or the agent went on by itself. */
  request?: EntryOf<"request">;
  entries: Told[];
  aside: boolean;
  /** It is `joined` by a request that came before it ended, and `open` where nothing says that it did. */
  ending: TurnEnding | "joined" | "open";
}

const WORK = ["ended", "edit", "step"];
const TELLS_NOTHING = new Set(["joined", "continues", "closed", "withheld", "forgotten"]);

/** An agent goes on without a prompt when a subagent or a command that it left running reports back. */
function wakes({ type, agent }: Told, turn: Turn | undefined): boolean {
  if (agent || (type !== "step" && type !== "edit")) return false;
  const last = turn?.entries.findLast((entry) => !entry.agent && WORK.includes(entry.type));
  return last?.type === "ended" && last.how === "finished";
}

function endingOf({ entries }: Turn, next: Turn | undefined): Turn["ending"] {
  const last = entries.findLast(({ type, agent }) => !agent && WORK.includes(type));
  if (last?.type === "ended" && !(last.how === "interrupted" && next?.request?.while)) return last.how;
  return next?.request?.while ? "joined" : "open";
}

/** A "go on" adds nothing of its own: it is left out while nothing has come of it, and else resumes a cut turn. */
export function turnsOf(entries: Told[]): Turn[] {
  const all: Turn[] = [];
  for (const entry of entries) {
    if (TELLS_NOTHING.has(entry.type)) continue;
    const { chat, aside = false } = entry;
    if (entry.type === "request") all.push({ chat, request: entry, entries: [], aside, ending: "open" });
    else if (all.at(-1)?.chat === chat && !wakes(entry, all.at(-1))) all.at(-1)?.entries.push(entry);
    else all.push({ chat, entries: [entry], aside, ending: "open" });
  }
  const turns: Turn[] = [];
  for (const [at, turn] of all.entries()) {
    turn.ending = endingOf(turn, all[at + 1]?.chat === turn.chat ? all[at + 1] : undefined);
    const before = turns.at(-1);
    const goesOn = !turn.request || onlyGoesOn(turn.request.text);
    if (goesOn && before && turn.entries.every(({ type }) => type === "ended")) continue;
    if (!goesOn || !before || before.ending === "finished") turns.push(turn);
    else Object.assign(before, { entries: before.entries.concat(turn.entries), ending: turn.ending, chat: turn.chat });
  }
  return turns;
}

import { oneLine } from "../../base/text/safe.ts";
import type { EntryOf } from "../../model/chat-entries.ts";
import { EDIT_OUTSIDE } from "../../model/happenings.ts";
import { isShortAnswer, onlyGoesOn } from "../../work/chats/going-on.ts";
import { ofAgent, ofUser, rulesIn } from "./excerpt.ts";
import type { Told } from "./read.ts";
import type { Turn } from "./turns.ts";

/** One line of a story, in growing forms. The form with the lowest `rank` of all is given room first. */
export interface Piece {
  forms: { rank: number; text(): string }[];
}

/** What the files and the other chats say about a story now. */
export interface Present {
  /** Null where that is not known. */
  changed: Set<string> | null;
  uncommitted: Set<string> | null;
  removed?: Set<string>;
  /** The chats that are at work, other than the reader's. */
  busy: Set<string>;
  reader: string | undefined;
}

export const sized = (line: (max: number) => string, ...forms: [max: number, rank: number][]): Piece => ({
  forms: forms.map(([max, rank]) => ({ rank, text: () => line(max) })),
});

export const ofType = <Type extends Told["type"]>(entries: Told[], type: Type) =>
  entries.filter((entry): entry is Told & EntryOf<Type> => entry.type === type);

const STOPPED = {
  open: "cut off in mid-turn",
  joined: "cut off in mid-turn",
  interrupted: "the user interrupted",
  "rate-limit": "stopped by a rate limit",
  error: "stopped by an error",
};

/** What has become of a request. One that was carried out must never read as open. */
function fateOf(turns: Turn[], at: number, { uncommitted, busy, reader }: Present): string {
  const joinedBy = turns.findIndex((turn, i) => i >= at && turn.ending !== "joined");
  const { ending, chat } = turns[joinedBy] ?? (turns.at(-1) as Turn);
  if (ending === "finished") {
    const edits = turns.slice(at, joinedBy + 1).flatMap(({ entries }) => ofType(entries, "edit"));
    const committed =
      edits.length > 0 && edits.every(({ paths }) => paths.every((path) => uncommitted?.has(path) === false));
    return committed ? "answered, committed" : "answered";
  }
  if (joinedBy >= 0 && joinedBy < turns.length - 1) return ending === "open" ? "cut short" : "interrupted";
  if (at < turns.length - 1) return "OPEN";
  if (ending === "open" && (chat.id === reader || busy.has(chat.id))) return "OPEN, in progress";
  return `OPEN, ${STOPPED[ending]}`;
}

/** How many turns with a subject of their own came later. The first request holds the goal, and ages slowly. */
function agesOf(turns: Turn[]): number[] {
  let age = 0;
  const ages = turns.toReversed().map(({ request }) => {
    const own = age;
    age += !request || isShortAnswer(request.text) || request.while ? 0.5 : 1;
    return own;
  });
  return ages.reverse();
}

function requestPiece({ request, aside }: Turn, fate: string, age: number, first: boolean): Piece[] {
  if (!request)
    return fate.startsWith("OPEN") ? [sized(() => `- The agent went on unprompted (${fate}).`, [0, 0])] : [];
  const { text } = request;
  const how = request.while === "refusing" ? "refusing a tool call; " : "";
  const line = (max: number) => `- User (${how}${fate}): ${ofUser(text, max)}`;
  if (fate.startsWith("OPEN") || age < 1) return [sized(line, [400, 0], [900, 3], [2500, 6], [12_000, 9])];
  if (onlyGoesOn(text)) return [sized(line, [100, 9 + age])];
  const lasting = first || request.while || rulesIn(text).length > 0;
  const older = (aside ? 3 : 0) + Math.min(age, 40) * (lasting ? 0.04 : 0.12);
  if (isShortAnswer(text) && !lasting) return [sized(line, [100, 2 + age * 0.8])];
  return [sized(line, [220, 1 + older], [500, 3.2 + 3 * older], [1500, 6 + 3 * older], [12_000, 10 + 3 * older])];
}

/** "Now the tests:" says no more than the step that follows it. */
const isPatter = (text: string): boolean =>
  text.length < 100 && /^(?:Now|Next|Let me)\b|:$/.test(text) && !/[.!] \S|\b(?:because|since|but)\b/.test(text);

const isEdit = (entry: Told): boolean =>
  entry.type === "edit" || (entry.type === "step" && entry.tool === EDIT_OUTSIDE);
/** A reply that picks from a numbered list, as in "probably 1 and 3". */
const PICKS = /^(?:\S+ ){0,3}[1-9](?![\w.]\w)\b/;

function messagePieces({ entries, ending, aside }: Turn, age: number, next: Turn | undefined): Map<Told, Piece[]> {
  const all = ofType(entries, "said").filter(({ agent, text }) => !agent && /\p{L}/u.test(text));
  const said = all.filter((entry) => entry === all.at(-1) || !isPatter(entry.text));
  const older = (aside ? 6 : 0) + Math.min(age, 12) * 0.55;
  // A bare "yes" or "b" needs the question that it answers.
  const reply = next?.request?.text ?? "";
  const picks = PICKS.test(reply);
  const asks = picks || (reply !== "" && isShortAnswer(reply));
  const longest = said.toSorted((a, b) => b.text.length - a.text.length)[0];
  // A message that no edit follows reports on a wait, and the next one outdates it.
  const leads = (at: number) =>
    entries.slice(entries.indexOf(said[at] as Told), entries.indexOf(said[at + 1] as Told)).some(isEdit);
  const piecesOf = (entry: (typeof said)[number], at: number): Piece[] => {
    const back = said.length - 1 - at;
    const line = (max: number) =>
      `- Agent: ${ofAgent(entry.text, max, back === 0 && asks && max < 400, picks && back === 0 ? reply : "")}`;
    const weighty = entry === longest && entry.text.length > 400;
    if (back === 0 && (ending === "finished" || (asks && next)))
      return [
        sized(line, [280, 1.4 + older - Number(asks)], [700, 3.6 + older], [1800, 6.5 + older], [8000, 10 + older]),
      ];
    // In mid-turn an agent says what it has found and what it does next.
    const last = !next ? 0.8 : ending === "finished" ? 6 + older : 2.5 + older;
    const rank = Math.min(
      last + Math.min(back, 12) * (back < 3 || (back < 40 && leads(at)) ? 0.5 : 0.9),
      weighty ? (ending === "finished" ? 5 : 2.4) + older : 20,
    );
    const kept = !next || weighty || (ending !== "finished" && back < 3 && !isPatter(entry.text));
    return kept ? [sized(line, [280, rank], [700, rank + 2.5], [2500, rank + 6])] : [];
  };
  return new Map(said.map((entry, at) => [entry, piecesOf(entry, at)]));
}

function offeredPiece(
  entry: Told,
  age: number,
  latest: Set<Told>,
  reader: string | undefined,
  begins: boolean,
): Piece[] {
  const older = Math.min(age, 12) * 0.3;
  switch (entry.type) {
    case "plan": {
      const line = (max: number) => `- Approved plan: ${ofAgent(entry.text, max)}`;
      const rank = older + (latest.has(entry) ? 0 : 5);
      return [sized(line, [450, 1.6 + rank], [1200, 4 + rank], [4000, 7 + rank], [16_000, 11 + rank])];
    }
    case "answers":
      return entry.answers.map(({ question, answer }) => {
        const line = (max: number) =>
          `- Asked "${ofAgent(question, max / 2, true)}", the user chose: ${ofUser(answer.replace(/ \(Recommended\)$/, ""), max * 1.5)}`;
        return sized(line, [160, 1.3 + older / 4], [600, 4 + older]);
      });
    case "subagent": {
      const line = (max: number) =>
        `- Subagent${entry.name ? ` ${oneLine(entry.name, 30)}` : ""}: ${ofAgent(entry.text, max)}`;
      return [sized(line, [240, 4.5 + 3 * older], [900, 8 + 3 * older], [6000, 12 + 3 * older])];
    }
    case "summary": {
      // The chat that was compacted has its client's summary already.
      if (entry.chat.id === reader || !latest.has(entry)) return [];
      const line = (max: number) => `- The client's summary until then: ${ofAgent(entry.text, max)}`;
      const rank = begins ? 1.5 : 6.5;
      return [sized(line, [600, rank], [2000, rank + 2.5], [16_000, rank + 6])];
    }
    default:
      return [];
  }
}

/** The pieces of each turn, in the order in which things happened. */
export function turnPieces(turns: Turn[], present: Present): Piece[][] {
  const ages = agesOf(turns);
  const all = turns.flatMap(({ entries }) => entries);
  const latest = new Set([...ofType(all, "plan").slice(-1), ...ofType(all, "summary").slice(-1)]);
  const first = turns.findIndex(({ request, aside }) => request && !aside && !isShortAnswer(request.text));
  return turns.map((turn, at) => {
    const age = ages[at] ?? 0;
    const messages = messagePieces(turn, age, turns[at + 1]);
    const offered = turn.entries.flatMap((entry) => {
      if (entry.type === "said") return messages.get(entry) ?? [];
      if (entry.type === "answers" && entry.answers.every(({ answer }) => answer === turns[at + 1]?.request?.text))
        return [];
      return offeredPiece(entry, age + (turn.aside ? 12 : 0), latest, present.reader, at === 0 && !turn.request);
    });
    return [...requestPiece(turn, fateOf(turns, at, present), age, at === first), ...offered];
  });
}

export const andMore = (count: number): string => (count > 0 ? ` and ${count} more` : "");

import { clip, oneLine } from "../base/text/safe.ts";
import type { Ages } from "./ageing.ts";
import { listItem, quote } from "./quote.ts";
import type { Situation } from "./situation.ts";

/** A part of the passport, which comes before any record. A lower rank is given room first. */
export interface Essential {
  name: string;
  text: string;
  rank: number;
  /** The line that introduces the list that this belongs to. */
  label?: string;
  /** A piece of it is of no use. */
  wholeOnly?: true;
}

const nextActions = (actions: string[], age: string): Essential[] =>
  actions.map((action, i) => ({
    name: "next actions",
    label: `Next actions${age && ` (${age})`}:`,
    text: listItem(action),
    rank: i === 0 ? 1 : 4,
  }));

export function essentialsOf({ passport, state, progress }: Situation, ages: Ages): Essential[] {
  const line = (name: string, rank: number, value: string | null | undefined): Essential[] =>
    value ? [{ name, rank, text: `${name.replace(/^./, (first) => first.toUpperCase())}: ${quote(value)}` }] : [];
  if (!passport) {
    return [
      {
        name: "title",
        rank: 2,
        text: ages.told ? "# No current task" : "# No current task (`agentpack task start <title>` begins one)",
      },
      ...line("goal", 0, state.goal),
      ...line("progress", 3, progress),
      ...nextActions(state.nextActions, ages.nextActions),
    ];
  }
  const { status, blockedReason, risk, verification } = passport;
  const title = oneLine(passport.title, 120);
  const facts = [
    blockedReason ? `${status} (${oneLine(blockedReason)})` : status,
    passport.automatic && "automatic (named after its first request)",
    risk !== "unknown" && `risk ${risk}`,
    verification.status !== "unknown" &&
      `verification recorded as ${verification.status}${verification.summary ? ` (${oneLine(verification.summary, 200)})` : ""}`,
  ];
  return [
    { name: "title", rank: title === passport.objective ? 0 : 3, text: `# Task: ${title}` },
    ...line("objective", 0, title === passport.objective ? null : passport.objective),
    ...passport.constraints.map((text) => ({
      name: "constraints",
      label: "Constraints:",
      text: listItem(text) + (ages.constraints.get(text) ?? ""),
      rank: 1,
    })),
    ...line("goal", 1, passport.automatic ? state.goal : null),
    ...line("status", 2, facts.filter(Boolean).join(", ")),
    ...line("progress", 5, progress),
    ...line("write scope", 2, passport.writeScope.join(", ")),
    ...nextActions(passport.nextActions, ages.nextActions),
    ...(passport.automatic
      ? []
      : [{ name: "task id", rank: 5, text: `Task id: ${oneLine(passport.id)}`, wholeOnly: true as const }]),
  ];
}

/** The longest start of `text` that costs at most `room`. */
function clipToFit(text: string, room: number, cost: (line: string) => number): string | null {
  let [fits, tooLong] = [0, Math.min(text.length, room * 16)];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (cost(clip(text, middle)) <= room) fits = middle;
    else tooLong = middle;
  }
  return fits >= 16 ? clip(text, fits) : null;
}

/** Takes each part whole where it fits. What does not fit shares the room that is left, and is named as cut. */
export function fitEssentials(
  essentials: Essential[],
  room: number,
  cost: (line: string) => number,
): { lines: string[]; spent: number; cut: string[]; vitalCut: boolean } {
  const chosen = new Map<Essential, string>();
  const labelled = new Set<string | undefined>([undefined]);
  const labelCost = ({ label }: Essential) => (labelled.has(label) ? 0 : cost(label ?? ""));
  let left = room;
  const take = (part: Essential, text: string) => {
    left -= labelCost(part) + cost(text);
    labelled.add(part.label);
    chosen.set(part, text);
  };

  const tooLong: Essential[] = [];
  for (const part of essentials.toSorted((a, b) => a.rank - b.rank)) {
    // Lesser parts leave half of the room to a greater one that is waiting to be clipped.
    const available = tooLong.length > 0 ? left - room / 2 : left;
    if (labelCost(part) + cost(part.text) <= available) take(part, part.text);
    else tooLong.push(part);
  }
  for (const [i, part] of tooLong.entries()) {
    const share = Math.min(left, Math.max(24, left / (tooLong.length - i))) - labelCost(part);
    const text = cost(part.text) <= share ? part.text : !part.wholeOnly && clipToFit(part.text, share, cost);
    if (text) take(part, text);
  }

  const shown = essentials.filter((part) => chosen.has(part));
  const lines = shown.flatMap((part, i) => {
    const text = chosen.get(part) ?? "";
    return part.label && shown[i - 1]?.label !== part.label ? [part.label, text] : [text];
  });
  const cut = new Set(tooLong.filter((part) => chosen.get(part) !== part.text).map(({ name }) => name));
  const vitalCut = tooLong.some((part) => part.rank <= 1 && chosen.get(part) !== part.text);
  return { lines, spent: room - left, cut: [...cut], vitalCut };
}

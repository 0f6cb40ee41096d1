import type { Anchor } from "../../model/events/sources.ts";
import { hashOf } from "./content.ts";
import type { Lines, Range } from "./lines.ts";

const MIN_REACH = 2;
const MAX_REACH = 200;
const SHORT_RANGE = 2;
const MAX_COPIES_KEPT = 16;

const hashAt = ({ texts }: Lines, start: number, length: number) =>
  hashOf(texts.slice(start, start + length).join("\n"));

function startsOf(lines: Lines, probe: number, length: number): number[] {
  const starts: number[] = [];
  for (let at = 0; at + length <= lines.texts.length; at++) if (lines.run(at, at + length) === probe) starts.push(at);
  return starts;
}

const around = (lines: Lines, start: number, length: number, [up, down]: Range): [number, number] => [
  lines.run(start - up, start),
  lines.run(start + length, start + length + down),
];

export function anchorOf(lines: Lines, [from, to]: Range): Anchor {
  const [start, length] = [from - 1, to - from + 1];
  const probe = lines.run(start, to);
  const starts = startsOf(lines, probe, length);
  const others = starts.filter((other) => other !== start);
  function reachOn(side: 0 | 1): number {
    const mark = (at: number, reach: number) => around(lines, at, length, [reach, reach])[side];
    let reach = MIN_REACH;
    for (const other of others) while (reach < MAX_REACH && mark(other, reach) === mark(start, reach)) reach++;
    return reach;
  }
  const reach: Range = [reachOn(0), reachOn(1)];
  const kept = others.slice(0, MAX_COPIES_KEPT).map((other) => around(lines, other, length, reach));
  return {
    hash: hashAt(lines, start, length),
    probe,
    reach,
    around: [...around(lines, start, length, reach), ...around(lines, start, length, [1, 1])],
    ...(others.length > 0 && { copies: { count: starts.length, index: starts.indexOf(start), around: kept } }),
  };
}

/** Where the recorded lines stand today. Null if they do not, or if what stands may be a copy that was there before. */
export function locate(lines: Lines, anchor: Anchor, [from, to]: Range): Range | null {
  const length = to - from + 1;
  const starts = startsOf(lines, anchor.probe, length);
  const { count, index, around: others } = anchor.copies ?? { count: 1, index: 0, around: [] };
  const allKept = others.length === count - 1;
  const neighbours = (start: number) =>
    around(lines, start, length, [1, 1]).filter((mark, side) => mark === anchor.around[side + 2]).length;
  // A line or two mean what they do by their place. If that place is still there without them, they were edited.
  const placeStands = ([0, 1] as const).some(
    (side) => startsOf(lines, anchor.around[side], anchor.reach[side]).length > 0,
  );
  const candidates = starts.flatMap((start, place) => {
    const marks = around(lines, start, length, anchor.reach);
    const own = marks.filter((mark, side) => mark === anchor.around[side]).length;
    const foreign = marks.filter((mark, side) => others.some((other) => other[side] === mark)).length;
    const needed = allKept ? 0 : 1;
    // With fewer copies than before, one was edited, and only the surroundings can show that it was not this one.
    const credible = starts.length < count ? foreign === 0 && own > needed : own >= foreign + needed;
    if (!credible) return [];
    const next = neighbours(start);
    if (own === 0 && length <= SHORT_RANGE && placeStands && next < 2) return [];
    if (own === 0 && starts.some((other) => neighbours(other) > next)) return [];
    const inTurn = Number(starts.length === count && place === index);
    return [{ start, score: (own - foreign) * 8 + next * 2 + inTurn, distance: Math.abs(start + 1 - from) }];
  });
  const [best] = candidates.sort((a, b) => b.score - a.score || a.distance - b.distance);
  return best && hashAt(lines, best.start, length) === anchor.hash ? [best.start + 1, best.start + length] : null;
}

/** Where lines that were edited probably are today, going by what stood around them. */
export function whereabouts(lines: Lines, { reach, around: marks }: Anchor, [from, to]: Range): Range {
  const [above, below] = ([0, 1] as const).map((side) => startsOf(lines, marks[side], reach[side]));
  const first = above?.length === 1 ? (above[0] ?? 0) + reach[0] + 1 : undefined;
  const last = below?.length === 1 ? below[0] : undefined;
  if (first !== undefined) return [first, Math.max(first, last ?? first + to - from)];
  return last === undefined ? [from, to] : [last - (to - from), last];
}

import { bare, storedMarks } from "../chats/lines.ts";
import type { Edit } from "./edits.ts";

/** So many lines in a row, or so many characters, do not match by chance. */
const SURE_LINES = 3;
const SURE_CHARACTERS = 12;

/** A line that is not blank. */
export interface Line {
  hash: string;
  text: string;
}

interface Place {
  line: number;
  /** How many lines in a row match there, and whether that is all of the hunk. */
  run: number;
  whole: boolean;
  characters: number;
  tied: boolean;
}

/** For each mark, where among the lines it and its neighbours match best. */
function placesOf(marks: string[], lines: Line[], where: Map<string, number[]>): (Place | undefined)[] {
  const hashes = marks.map((mark) => mark.slice(1));
  const matches = (mark: number, line: number) => Boolean(hashes[mark]) && hashes[mark] === lines[line]?.hash;
  const places: (Place | undefined)[] = [];
  for (let first = 0; first < marks.length; first++) {
    for (const start of where.get(hashes[first] as string) ?? []) {
      if (matches(first - 1, start - 1)) continue;
      let [run, characters] = [0, 0];
      for (; matches(first + run, start + run); run++) characters += bare(lines[start + run]?.text ?? "").length;
      const whole = !hashes[first - 1] && !hashes[first + run];
      for (let step = 0; step < run; step++) {
        const best = places[first + step];
        if (best && best.run === run) best.tied = true;
        if (!best || best.run < run) places[first + step] = { line: start + step, run, whole, characters, tied: false };
      }
    }
  }
  return places;
}

/** How sure a place is, from 0 to `SURE_LINES`. */
function strengthOf(place: Place | undefined): number {
  if (!place || place.tied) return 0;
  if (place.whole || place.run >= SURE_LINES) return SURE_LINES;
  return place.characters >= SURE_CHARACTERS ? place.run : 0;
}

/** Later edits break a run up. Its remains are found by going on from a sure line, past the lines that they wrote. */
function bridge(marks: string[], places: (Place | undefined)[], lines: Line[], later: unknown[], step: 1 | -1): void {
  let anchor: Place | undefined;
  for (let at = step > 0 ? 0 : marks.length - 1; marks[at]; at += step) {
    if (marks[at] === "|" || strengthOf(places[at]) > 0) anchor = places[at];
    else if (anchor) {
      let line = anchor.line + step;
      while (later[line]) line += step;
      if (lines[line]?.hash === marks[at]?.slice(1)) anchor = places[at] = { ...anchor, line };
    }
  }
}

/**
 * For each line, the edit that wrote it (or with `-`, removed it). A line is told from its twins by its neighbours, and
 * gets no edit where that fails. `predates` says that a line seems older than an edit.
 */
export function attribute(
  lines: Line[],
  edits: Edit[],
  sign: "+" | "-" = "+",
  predates: (line: number, edit: Edit) => boolean = () => false,
): (Edit | undefined)[] {
  const where = new Map<string, number[]>();
  for (const [at, { hash }] of lines.entries())
    where
      .set(hash, where.get(hash) ?? [])
      .get(hash)
      ?.push(at);
  const [authors, strengths] = [[] as (Edit | undefined)[], [] as number[]];
  // Of two that match as well, the later one wrote the line again.
  for (const edit of edits.toSorted((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at))).reverse()) {
    const marks = storedMarks(edit.hash).filter((mark) => mark[0] !== (sign === "+" ? "-" : "+"));
    const places = placesOf(marks, lines, where);
    if (places.length === 0) continue;
    for (const step of [1, -1] as const) bridge(marks, places, lines, authors, step);
    // A tool that writes a whole file may not have said which lines were there before.
    const compared = /[-=]/.test(edit.hash);
    places.forEach((place, at) => {
      const strength = strengthOf(place);
      if (!place || marks[at]?.[0] !== sign || strength <= (strengths[place.line] ?? 0)) return;
      if (!(compared && strength === SURE_LINES) && predates(place.line, edit)) return;
      [authors[place.line], strengths[place.line]] = [edit, strength];
    });
  }
  return authors;
}

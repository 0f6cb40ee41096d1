import { oneLine } from "./safe.ts";

/** Long names make a list shorter: it gets about this many characters for each name that it may show. */
const USUAL_NAME = 48;

/** The first few names on one safe line, and how many more there are. */
export function listSome(names: string[], most: number): string {
  let room = most * USUAL_NAME;
  const shown = names
    .slice(0, most)
    .map((name) => oneLine(name, 120))
    .filter((name, index) => {
      room -= name.length;
      return index === 0 || room >= 0;
    });
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

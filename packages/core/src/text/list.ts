import { oneLine } from "./safe.ts";

/** The first few names on one safe line, and how many more there are. */
export function listSome(names: string[], most: number): string {
  const shown = names.slice(0, most).map((name) => oneLine(name, 120));
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

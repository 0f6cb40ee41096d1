import { type Fields, fields } from "../happenings/fields.ts";
import { withFile } from "./source.ts";

/** The line that a hook wants is among the last, but may hold a command's output several times over. */
const WINDOWS = [1 << 17, 1 << 23];

type Pick<T> = (line: Fields) => T | undefined;

function lastIn<T>(tail: Buffer, needle: string, pick: Pick<T>): T | undefined {
  for (let at = tail.lastIndexOf(needle); at >= 0; ) {
    const [start, end] = [tail.lastIndexOf(10, at) + 1, tail.indexOf(10, at)];
    const found = pick(fields(tail.toString("utf8", start, end < 0 ? undefined : end)));
    if (found !== undefined) return found;
    at = start > 0 ? tail.lastIndexOf(needle, start - 1) : -1;
  }
  return undefined;
}

/** What `pick` makes of the last line that holds `needle` and suits it. For what a hook's payload leaves out. */
export function findLast<T>(transcript: string | undefined, needle: string, pick: Pick<T>): T | undefined {
  if (!transcript) return undefined;
  return withFile(transcript, ({ size, bytes }) => {
    for (const window of WINDOWS) {
      const found = lastIn(bytes(Math.max(0, size - window), size), needle, pick);
      if (found !== undefined || size <= window) return found;
    }
    return undefined;
  });
}

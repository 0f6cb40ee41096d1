import { listSome } from "../text/list.ts";
import { oneLine } from "../text/safe.ts";
import type { Trail } from "./trail.ts";

export const minuteOf = (ts: string): string => oneLine(ts.slice(0, 16)).replace("T", " ");

/** A trail as lines of a resume, the most telling first. */
export function trailLines({ requests, edited, checks, todos, message }: Trail): string[] {
  const [first, ...later] = requests;
  const request = (label: string, { text, at }: Trail["requests"][number]) =>
    `- ${label} (${minuteOf(at)}): ${oneLine(text)}`;
  const open = todos.filter(({ done }) => !done).map(({ text }) => oneLine(text));
  return [
    first && request("First request", first),
    ...later.map((one) => request("Then", one)),
    todos.length > 0 &&
      `- To do (${todos.length - open.length} of ${todos.length} done): ${open.join("; ") || "nothing"}`,
    message && `- Last message: ${oneLine(message)}`,
    edited.length > 0 && `- Edited: ${listSome(edited.toReversed(), 12)}`,
    checks.length > 0 && `- Checks then: ${checks.map(({ text }) => oneLine(text)).join("; ")}`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

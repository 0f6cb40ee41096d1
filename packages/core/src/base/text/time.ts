import { plural } from "./list.ts";
import { oneLine } from "./safe.ts";

export const minuteOf = (ts: string): string => oneLine(ts.slice(0, 16)).replace("T", " ");

export function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (!(minutes >= 1)) return "just now";
  if (minutes < 120) return `${plural(minutes, "minute")} ago`;
  return `${minutes < 48 * 60 ? plural(Math.floor(minutes / 60), "hour") : plural(Math.floor(minutes / 1440), "day")} ago`;
}

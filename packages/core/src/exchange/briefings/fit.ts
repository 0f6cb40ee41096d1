import { plural } from "../../base/text/list.ts";
import { clip, oneLine } from "../../base/text/safe.ts";
import type { BriefedRecord } from "./records.ts";

interface Draft {
  id: string;
  query: string;
  budget: number;
  /** Best first. */
  records: BriefedRecord[];
  /** How many records matched, these included. */
  total: number;
}

export interface Fitted {
  markdown: string;
  /** With their text as the markdown shows it. */
  items: (BriefedRecord & { truncated: boolean })[];
  omitted: number;
}

/** Less of a record than this says nothing. */
const SHORTEST_TEXT = 24;
/** Where others wait, one record takes at most this part of the budget, or the floor if that is more. */
const SHARE = 1 / 4;
const SHARE_FLOOR = 60;

function line({ id, type, status, stale }: BriefedRecord, text: string): string {
  const staleMark = status === "stale" ? " (STALE)" : ` (STALE: ${status})`;
  const mark = stale ? staleMark : status === "unknown" ? " (freshness unknown)" : "";
  return `- [${oneLine(id)}] ${oneLine(type)}${mark}: ${text}\n`;
}

/** The longest start of a text that fits, or null if not even `least` units of it do. */
function longest(text: string, least: number, fits: (text: string) => boolean): string | null {
  if (fits(text)) return text;
  if (text.length <= least || !fits(clip(text, least))) return null;
  let [low, high] = [least, text.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(clip(text, middle))) low = middle;
    else high = middle;
  }
  return clip(text, low);
}

/** The best records that the budget holds, whole or shortened. */
export function fit({ id, query, budget, records, total }: Draft, count: (text: string) => number): Fitted {
  const title = (text: string) => `# Briefing ${id}: ${text}\n`;
  const head = title(longest(oneLine(query, 120), 1, (text) => count(title(text)) <= budget / 3) ?? "…");
  const foot = (omitted: number) => {
    if (total === 0) return "No record matches.\n";
    return omitted > 0 ? `Left out: ${plural(omitted, "record")}. Raise --budget.\n` : "";
  };
  const whole = records.map((record) => ({ ...record, text: oneLine(record.text), truncated: false }));
  const render = (items: Fitted["items"]) =>
    head + items.map((item) => line(item, item.text)).join("") + foot(total - items.length);
  if (count(render(whole)) <= budget) return { markdown: render(whole), items: whole, omitted: total - whole.length };

  const items: Fitted["items"] = [];
  let left = budget - count(head) - count(foot(total));
  for (const [i, record] of whole.entries()) {
    const room = Math.min(left, Math.max(SHARE_FLOOR, budget * SHARE, left / (whole.length - i)));
    const text = longest(record.text, SHORTEST_TEXT, (start) => count(line(record, start)) <= room);
    if (text === null) break;
    items.push({ ...record, text, truncated: text !== record.text });
    left -= count(line(record, text));
  }
  // Another counter may charge more for lines together than apart, or more for the heading than there is.
  while (items.length > 0 && count(render(items)) > budget) items.pop();
  const markdown = longest(render(items), 1, (text) => count(text) <= budget) ?? "";
  return { markdown, items, omitted: total - items.length };
}

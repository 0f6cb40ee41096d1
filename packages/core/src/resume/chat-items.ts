import { hasContent, isOwn, readTrails } from "../chats/trail.ts";
import { minuteOf, trailLines } from "../chats/wording.ts";
import type { Context } from "../context.ts";
import { oneLine } from "../text/safe.ts";
import type { Item } from "./packer.ts";
import type { Situation } from "./situation.ts";

/** The caller's own chat, or else the latest one on this task, with what hooks had to skip. */
export async function chatItems(ctx: Context, { passport }: Situation): Promise<{ heading: string; items: Item[] }> {
  const trails = (await readTrails(ctx)).filter(({ task }) => !passport || task === passport.id);
  const told = trails.filter(hasContent);
  const own = ctx.chat ? told.find((trail) => isOwn(ctx, trail)) : undefined;
  const trail = own ?? told.at(-1);
  const skipped = [...new Set(trails.flatMap((one) => one.skipped))].map((what) => oneLine(what, 120));
  const lines = [
    ...(skipped.length > 0 ? [`- Hooks ran out of time and skipped: ${skipped.join("; ")}`] : []),
    ...(trail ? trailLines(trail) : []),
  ];
  return {
    heading: trail
      ? `${own ? "This chat" : "Latest chat"} (${oneLine(trail.client, 30)}, ${minuteOf(trail.at)}; unverified)`
      : "Hooks",
    items: lines.map((full) => ({ full, short: oneLine(full, 140), favoured: true })),
  };
}

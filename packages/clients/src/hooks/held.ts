import { readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { Advice, Store } from "@agentpack/core";
import type { HookEvent, Kind } from "./dialect.ts";

const MAX_CHARACTERS = 9500;
/** Advice that waited longer is about files that have moved on. */
const MAX_AGE_MS = 60 * 60 * 1000;

/** Where a chat's advice waits: a file for each piece, since the hooks of parallel tool calls run at once. */
interface Shelf {
  store: Store;
  packDir: string;
  folder: string;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Adds waiting pieces to `fresh`, oldest first. What does not fit goes on waiting. */
async function collect({ store, packDir, folder }: Shelf, kind: Kind, fresh: string | undefined): Promise<string> {
  const dir = join(packDir, folder);
  const names = (attempt(() => readdirSync(dir)) ?? []).filter((name) => name.endsWith(`.${kind}`)).sort();
  const pieces = fresh ? [fresh] : [];
  for (const name of names) {
    const piece = await store.readFile(`${folder}/${name}`);
    if (piece === null || (pieces.length > 0 && [...pieces, piece].join("\n\n").length > MAX_CHARACTERS)) continue;
    // Whoever removes a piece delivers it.
    const mine = attempt(() => unlinkSync(join(dir, name)) ?? true);
    if (mine && Date.now() - Number.parseInt(name, 10) < MAX_AGE_MS && !pieces.includes(piece)) pieces.push(piece);
  }
  if (names.length > 0) attempt(() => rmdirSync(dir));
  return pieces.join("\n\n");
}

/** The advice to give now. What this event's reply cannot carry is kept for the chat's next event that can. */
export async function deliverable(
  advice: Advice,
  { client, chat = "", carries, collects }: HookEvent & { client: string },
  pack: { store: Store; packDir: string },
): Promise<Advice> {
  if (advice.deny && carries.includes("deny")) return { deny: advice.deny };
  const shelf = { ...pack, folder: `cache/held/${client}-${chat.replace(/[^\w-]/g, "_").slice(-100)}` };
  const now: Advice = {};
  for (const kind of ["context", "sendBack"] as const) {
    const fresh = advice[kind];
    if (carries.includes(kind)) {
      const all = collects ? await collect(shelf, kind, fresh) : fresh;
      if (all) now[kind] = all;
    } else if (fresh && collects !== undefined) {
      await pack.store.writeView(`${shelf.folder}/${Date.now()}-${process.pid}.${kind}`, fresh);
    }
  }
  return now;
}

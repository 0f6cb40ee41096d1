import { checkKey, isWhole } from "../model/checks.ts";
import { compareEvents, type EventOf, isEvent, known, type LedgerEvent } from "../model/events/all.ts";
import { BASELINE } from "../model/events/checkpoints.ts";
import type { DamagedLine, LedgerId } from "../model/ports/store.ts";
import { readBatches, SHORT } from "./batches.ts";
import type { Context } from "./context.ts";
import { inOrder, savedOutline, WORTH_SAVING, withdrawals } from "./history.ts";

/** A ledger's standing events without the bulk that a resume rarely reaches, so that its cost does not grow with age. */
export interface Outline {
  /** Oldest first. */
  events: LedgerEvent[];
  /** How many standing decisions, dead ends and notes are not in `events`. */
  older: Record<string, number>;
  /** The newest dead ends that can be recognised by their lines, also from among the older. */
  attempts: EventOf<"dead-end">[];
  damaged: DamagedLine[];
}

interface Saved extends Omit<Outline, "damaged"> {
  cursor: string;
  last: { seq: number; id: string };
}

const RECORDS_KEPT = 120;
/** For this many files, the latest few decisions and dead ends about them stay, however old. */
const FILES_KEPT = 600;
const KEPT_PER_FILE = 3;
const ATTEMPTS_KEPT = 200;
const CHECKPOINTS_KEPT = 5;
/** Files that are put back are again those of an earlier run, which then says more than the latest. */
const RUNS_KEPT = 4;
const BOUGHT_KEPT = 40;

/** The events that compete for a place with this one, and how many of the newest get one. */
function groupOf(raw: LedgerEvent): [name: string, kept: number] | null {
  const event = known(raw);
  switch (event.type) {
    case "decision":
    case "dead-end":
      return [event.type, RECORDS_KEPT];
    case "note":
      return event.to ? null : [event.type, RECORDS_KEPT];
    case "evidence":
      if (!event.command) return null;
      if (event.bought || event.restored) return ["bought", BOUGHT_KEPT];
      return [
        `${event.outcome} ${event.origin} ${event.worktree} ${Boolean(event.fingerprint)} ${event.aside} ${checkKey(event)}`,
        event.family !== "other" && isWhole(event) ? RUNS_KEPT : 1,
      ];
    case "checkpoint":
      // A restore consults every earlier safety checkpoint, to spare what an older .gitignore uncovered.
      if (event.kind === "safety" || event.tool === BASELINE) return null;
      return [`checkpoint ${event.worktree} ${event.kind ?? "named"} ${Boolean(event.status)}`, CHECKPOINTS_KEPT];
    case "claim":
      return [`claim ${event.family}`, 1];
    case "progress":
      return [`progress ${event.name}`, 1];
    case "briefing":
    case "briefing-use":
    case "source":
    case "sources-withdrawn":
    case "retract":
    case "task-changed":
    case "task-edited":
      return [event.type, 0];
    default:
      return null;
  }
}

function thin(before: Omit<Outline, "damaged">, added: LedgerEvent[]): Omit<Outline, "damaged"> {
  const older = { ...before.older };
  const attempts = added.filter((event) => isEvent(event, "dead-end")).filter((event) => event.added);
  const seen = new Map<string, number>();
  const covered = new Map<string, number>();
  const isLatestOnAFile = ({ type, files }: LedgerEvent) => {
    const places = (Array.isArray(files) && covered.size < FILES_KEPT ? files : []).map((path) => {
      const place = (covered.get(`${type} ${path}`) ?? 0) + 1;
      covered.set(`${type} ${path}`, place);
      return place;
    });
    return places.some((place) => place <= KEPT_PER_FILE);
  };
  const kept = before.events
    .concat(added)
    .reverse()
    .filter((event) => {
      const group = groupOf(event);
      if (!group) return true;
      const [name, places] = group;
      const place = (seen.get(name) ?? 0) + 1;
      seen.set(name, place);
      if (isLatestOnAFile(event) && places === RECORDS_KEPT) return true;
      if (place > places && places === RECORDS_KEPT) older[name] = (older[name] ?? 0) + 1;
      return place <= places;
    });
  return { events: kept.reverse(), older, attempts: before.attempts.concat(attempts).slice(-ATTEMPTS_KEPT) };
}

/** Outlines as this use case last had them. Its settings are read anew for each, and so stand for it. */
const inUse = new WeakMap<Context["config"], Map<LedgerId, Saved>>();

async function keep(ctx: Context, ledger: LedgerId, saved: Saved, newEvents: number): Promise<void> {
  inUse.set(ctx.config, (inUse.get(ctx.config) ?? new Map<LedgerId, Saved>()).set(ledger, saved));
  if (newEvents >= WORTH_SAVING) await savedOutline<Saved>(ledger).save(ctx, saved);
}

const positionOf = ({ seq, id }: Saved["last"]): Saved["last"] => ({ seq, id });

/** Null where only the whole ledger can tell what the new events mean. */
async function extend(ctx: Context, ledger: LedgerId, saved: Saved): Promise<Outline | null> {
  const page = await ctx.store.read(ledger, saved.cursor, SHORT);
  const added = inOrder(page.events);
  if (page.fromStart || page.more || page.damaged.length > 0 || withdrawals(added).size > 0) return null;
  if (added[0] && compareEvents(added[0], saved.last) <= 0) return null;
  const { events, older, attempts } = added.length > 0 ? thin(saved, added) : saved;
  const last = positionOf(added.at(-1) ?? saved.last);
  await keep(ctx, ledger, { cursor: page.cursor, last, events, older, attempts }, added.length);
  return { events, older, attempts, damaged: [] };
}

export async function readOutline(ctx: Context, ledger: LedgerId): Promise<Outline> {
  const saved = inUse.get(ctx.config)?.get(ledger) ?? (await savedOutline<Saved>(ledger).read(ctx));
  const extended = saved && (await extend(ctx, ledger, saved));
  if (extended) return extended;
  const { batches, withdrawn, cursor, damaged } = await readBatches(ctx, ledger);
  let outline: Omit<Outline, "damaged"> = { events: [], older: {}, attempts: [] };
  let last: LedgerEvent | undefined;
  let count = 0;
  for await (const events of batches) {
    outline = thin(
      outline,
      events.filter(({ id }) => !withdrawn.has(id)),
    );
    last = events.at(-1) ?? last;
    count += events.length;
  }
  // Damage is reported for as long as it lasts, which takes a full read each time.
  if (last && damaged.length === 0) await keep(ctx, ledger, { cursor, last: positionOf(last), ...outline }, count);
  return { ...outline, damaged };
}

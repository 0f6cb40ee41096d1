import type * as v from "valibot";
import type { Finding } from "../base/error.ts";
import { compareEvents, type Draft, type LedgerEvent } from "../model/events/all.ts";
import type { LedgerId } from "../model/ports/store.ts";
import type { Context } from "./context.ts";
import { damageFindings, type History, inOrder, readHistory, savedOutline, WORTH_SAVING } from "./history.ts";
import { recogniseView } from "./recognise.ts";
import { type Stamp, stampView } from "./stamp.ts";

/** A state folded from one ledger, and the file that shows it. The file spares most commands the ledger's history. */
export interface Projection<State> {
  ledger: LedgerId;
  file: string;
  empty(): State;
  /** May change `state` in place. Rejects no event. */
  apply(state: State, event: LedgerEvent): State;
  /** Null when there is nothing to show yet. */
  show(ctx: Context, state: State): Promise<{ body: object; hidden?: unknown } | null>;
  /** The reverse of `show`. */
  restore(body: object, hidden: unknown): State;
  /** What a hand-edited file must look like. */
  schema: v.GenericSchema;
  /** The events that turn `state` into an edit that passed `schema`, and the edited fields that no event may set. */
  edits(state: State, edited: unknown): { drafts: Draft[]; refused: string[] };
}

/** An edit of a view that the ledger does not hold yet. */
export interface HandEdit {
  drafts: (Draft & { id: string })[];
  /** Set when the file says that a later release wrote it. It must then be left as it is. */
  newerVersion?: number;
  /** Set when some of it cannot be taken in. The next write keeps a copy of the file. */
  problem?: { finding: Finding; copy: { path: string; text: string } };
}

export interface Loaded<State> {
  state: State;
  stamp: Stamp;
  /** Already applied to `state`. */
  edit?: HandEdit;
}

function fold<State>(projection: Projection<State>, state: State, events: LedgerEvent[]): State {
  for (const event of events) state = projection.apply(state, event);
  return state;
}

/** Folds a whole ledger, whatever its view says. */
export function replayView<State>(projection: Projection<State>, { events, cursor }: History): Loaded<State> {
  const last = events.at(-1);
  const stamp = { lastEvent: last?.id ?? "", seq: last?.seq ?? 0, cursor };
  return { state: fold(projection, projection.empty(), events), stamp };
}

/** Brings a state up to date with the ledger's new events. Null if they do not simply follow it. */
export async function catchUp<State>(
  ctx: Context,
  projection: Projection<State>,
  { state, stamp }: Loaded<State>,
): Promise<Loaded<State> | null> {
  const page = await ctx.store.read(projection.ledger, stamp.cursor);
  if (page.fromStart) return null;
  damageFindings(page.damaged).forEach(ctx.warn);
  const events = inOrder(page.events);
  const seen = { seq: stamp.seq, id: stamp.lastEvent };
  if (events[0] && compareEvents(events[0], seen) <= 0) return null;
  const last = events.at(-1) ?? seen;
  return { state: fold(projection, state, events), stamp: { lastEvent: last.id, seq: last.seq, cursor: page.cursor } };
}

export async function saveView<State>(
  ctx: Context,
  projection: Projection<State>,
  loaded: Loaded<State>,
): Promise<void> {
  const shown = await projection.show(ctx, loaded.state);
  if (shown)
    await ctx.store.writeView(projection.file, stampView(shown.body, { ...loaded.stamp, hidden: shown.hidden }));
}

/** The present state, with any edit by hand. */
export async function loadView<State>(ctx: Context, projection: Projection<State>): Promise<Loaded<State>> {
  const text = (await ctx.store.readFile(projection.file)) ?? "";
  const ours = await recogniseView(ctx, projection.file, text);
  if (ours) {
    const state = projection.restore(ours.body, ours.stamp.hidden);
    const current = await catchUp(ctx, projection, { state, stamp: ours.stamp });
    // Someone who edited the file meanwhile must not lose that to a mere reader.
    const farBehind = current && current.stamp.seq - ours.stamp.seq >= WORTH_SAVING;
    if (farBehind && (await ctx.store.readFile(projection.file)) === text) await saveView(ctx, projection, current);
    if (current) return current;
    // The ledger was edited. After the next append, a cursor that has not seen this may no longer be able to tell.
    await savedOutline(projection.ledger).drop(ctx);
  }
  const history = await readHistory(ctx, projection.ledger);
  const loaded = replayView(projection, history);
  if (ours) return loaded;
  if (!/[^\s\0]/.test(text)) {
    // Deleted, or emptied by a crash: nothing in it is worth keeping.
    await saveView(ctx, projection, loaded);
    return loaded;
  }
  const { readHandEdit } = await import("./hand-edit.ts");
  const edit = await readHandEdit(ctx, projection, text, history);
  const ts = history.events.at(-1)?.ts ?? "";
  const events = edit.drafts.map((draft, i) => ({ ...draft, seq: loaded.stamp.seq + 1 + i, ts }));
  return { ...loaded, state: fold(projection, loaded.state, events), edit };
}

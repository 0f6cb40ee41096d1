import { redactFields } from "../base/redaction/fields.ts";
import { withoutPrivate } from "../base/text/private.ts";
import { wellFormed } from "../base/text/safe.ts";
import type { Draft, LedgerEvent } from "../model/events/all.ts";
import type { Change, LedgerId } from "../model/ports/store.ts";
import type { Context } from "./context.ts";
import { inOrder, readHistory } from "./history.ts";
import { derivedId, randomId } from "./ids.ts";
import { catchUp, type Loaded, loadView, type Projection, replayView, saveView } from "./view.ts";
import { stateProjection } from "./views/repository.ts";
import { taskProjection } from "./views/task.ts";

/** Gathers one transaction. Nothing reaches a store except through it, so all that does is redacted. */
export interface Writer {
  /** The id that the operation's main event must have. */
  id: string;
  /** A state as it was when the transaction began. Its view is rewritten afterwards. */
  load<State>(projection: Projection<State>): Promise<State>;
  add(ledger: LedgerId, draft: Draft, id?: string): Promise<LedgerEvent>;
  /** Takes in an event from another copy, with its id and time. It keeps its number too, unless it is to come `last`. */
  adopt(ledger: LedgerId, event: LedgerEvent, place?: "last"): Promise<void>;
  point(worktree: string, task: string | null): void;
  /** An object is written as JSON. */
  file(path: string, content: string | object): void;
}

/** What a retry has in common with its first attempt. */
export interface Operation {
  name: string;
  ledger: LedgerId;
  key: string | undefined;
}

/** The event that this operation's key has already written. */
export async function firstAttempt(ctx: Context, { ledger, name, key }: Operation): Promise<LedgerEvent | undefined> {
  if (key === undefined) return undefined;
  return inOrder(await ctx.store.find(ledger, await derivedId(ledger, name, key)))[0];
}

function gather(ctx: Context, id: string, { key, ledger: main }: Operation) {
  const views = new Map<string, { projection: Projection<unknown>; loaded: Loaded<unknown> }>();
  const ledgers = new Map<LedgerId, { seq: number; events: LedgerEvent[] }>();
  const pointers: Record<string, string | null> = {};
  const files: { path: string; text: string }[] = [];
  const clean = (text: string) => ctx.redact(withoutPrivate(wellFormed(text)));
  let further = 0;

  async function tailOf(ledger: LedgerId) {
    await writer.load<unknown>(ledger ? taskProjection(ledger) : stateProjection);
    return ledgers.get(ledger) as { seq: number; events: LedgerEvent[] };
  }

  /** All that a keyed write adds to its task is the same on another clone, not only the main event. */
  const furtherId = async (ledger: LedgerId, type: string) =>
    key !== undefined && ledger && ledger === main ? derivedId(id, type, String(further++)) : randomId(ctx);

  const writer: Writer = {
    id,
    async load<State>(projection: Projection<State>) {
      const known = views.get(projection.file);
      if (known) return known.loaded.state as State;
      const loaded = await loadView(ctx, projection);
      views.set(projection.file, { projection, loaded });
      if (!ledgers.has(projection.ledger)) ledgers.set(projection.ledger, { seq: loaded.stamp.seq, events: [] });
      for (const { id: editId, ...draft } of loaded.edit?.drafts ?? [])
        await writer.add(projection.ledger, draft, editId);
      if (loaded.edit?.problem) writer.file(loaded.edit.problem.copy.path, loaded.edit.problem.copy.text);
      return loaded.state;
    },
    async add(ledger, { type, ...fields }, givenId) {
      const eventId = givenId ?? (await furtherId(ledger, type));
      const tail = await tailOf(ledger);
      const { role, client, chat } = ctx;
      const event = {
        id: eventId,
        seq: ++tail.seq,
        ts: ctx.now().toISOString(),
        type,
        worktree: ctx.store.worktree,
        ...redactFields({ role, client, chat, key: eventId === id ? key : undefined, ...fields }, clean),
      };
      tail.events.push(event);
      return event;
    },
    async adopt(ledger, event, place) {
      const tail = await tailOf(ledger);
      const seq = place ? tail.seq + 1 : event.seq;
      tail.seq = Math.max(tail.seq, seq);
      tail.events.push({ ...redactFields(event, clean), seq, ts: event.ts });
    },
    point(worktree, task) {
      pointers[worktree] = task;
    },
    file(path, content) {
      const text =
        typeof content === "string" ? clean(content) : `${JSON.stringify(redactFields(content, clean), null, 2)}\n`;
      files.push({ path, text });
    },
  };
  const change = (): Change => {
    const append = [...ledgers].map(([ledger, { events }]) => ({ ledger, events }));
    return { append: append.filter(({ events }) => events.length > 0), pointers, files };
  };
  return { writer, views, change };
}

/** The one write path. `build` runs under the pack's lock, so slow work comes before. It returns the main event. */
export async function write<Result extends LedgerEvent | null>(
  ctx: Context,
  operation: Operation,
  build: (writer: Writer) => Promise<Result>,
): Promise<Result | LedgerEvent> {
  const { ledger, name, key } = operation;
  const id = key === undefined ? randomId(ctx) : await derivedId(ledger, name, key);
  return ctx.store.transact(async (transaction) => {
    const first = await firstAttempt(ctx, operation);
    if (first) return first;
    const { writer, views, change } = gather(ctx, id, operation);
    const event = await build(writer);
    await transaction.commit(change());
    try {
      for (const { projection, loaded } of views.values()) {
        if (loaded.edit?.newerVersion) continue;
        const current = loaded.edit ? null : await catchUp(ctx, projection, loaded);
        await saveView(ctx, projection, current ?? replayView(projection, await readHistory(ctx, projection.ledger)));
      }
    } catch {
      // The write is durable, and must not look failed. A view left behind catches up when it is next read.
    }
    return event;
  });
}

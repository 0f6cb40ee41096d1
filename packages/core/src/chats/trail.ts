import * as v from "valibot";
import type { Context } from "../context.ts";
import { redactFields } from "../redaction/fields.ts";
import { oneLine } from "../text/safe.ts";

const texts = v.array(v.string());
const dated = v.object({ text: v.string(), at: v.string() });

const trailSchema = v.object({
  client: v.string(),
  id: v.string(),
  /** The task that the chat is on. Null until there is one. */
  task: v.nullable(v.string()),
  at: v.string(),
  /** When a hook last fired. Missing for a chat that was only imported. */
  hookAt: v.optional(v.string()),
  /** The first and the last three. */
  requests: v.array(dated),
  edited: texts,
  checks: v.array(dated),
  todos: v.array(v.object({ text: v.string(), done: v.boolean() })),
  message: v.optional(v.string()),
  /** What hooks gave up on for lack of time. */
  skipped: texts,
  /** The files that the chat has been told about, and what that cost. */
  touched: texts,
  tokensSpent: v.number(),
  /** Checks that have begun, with the content that they began on. */
  begun: v.array(
    v.object({
      call: v.optional(v.string()),
      hash: v.string(),
      at: v.string(),
      fingerprint: v.optional(v.string()),
      checkpoint: v.optional(v.string()),
    }),
  ),
  /** How long the last walk of the tree took. */
  walkMs: v.optional(v.number()),
  sentBack: v.optional(v.boolean()),
});

/** What one chat has been doing, in brief. It is never a transcript, and nothing in it is verified. */
export type Trail = v.InferOutput<typeof trailSchema>;

const CHATS_KEPT = 20;
const fileOf = ({ store }: Context) => `chats/${store.worktree === "." ? "main" : `linked-${store.worktree}`}.json`;

/** This worktree's chats, most recent last. Trails are hints, so a damaged file is as good as none. */
export async function readTrails(ctx: Context): Promise<Trail[]> {
  try {
    const { chats } = JSON.parse((await ctx.store.readFile(fileOf(ctx))) ?? "");
    return chats.filter((trail: unknown) => v.is(trailSchema, trail));
  } catch {
    return [];
  }
}

const idOf = (ctx: Context): string => ctx.chat ?? `${ctx.client}`;

export const isOwn = (ctx: Context, trail: Trail): boolean => trail.id === idOf(ctx);

export const hasContent = ({ requests, edited, checks, todos, message }: Trail): boolean =>
  Boolean(requests.length + edited.length + checks.length + todos.length || message);

export function ownTrail(ctx: Context, trails: Trail[]): Trail {
  const lists = { requests: [], edited: [], checks: [], todos: [], skipped: [], touched: [], begun: [] };
  const fresh = { client: ctx.client ?? "unknown", id: idOf(ctx), task: null, at: "", tokensSpent: 0, ...lists };
  return trails.find((trail) => isOwn(ctx, trail)) ?? fresh;
}

/** Changes the caller's trail under the pack's lock, because one chat's hooks can run side by side. */
export function updateTrail<Result>(ctx: Context, change: (trail: Trail) => Result): Promise<Result> {
  return ctx.store.transact(async () => {
    const trails = await readTrails(ctx);
    const trail = ownTrail(ctx, trails);
    const result = change(trail);
    const chats = [...trails.filter((other) => other !== trail), redactFields(trail, ctx.redact)];
    chats.sort((a, b) => (a.at < b.at ? -1 : a.at > b.at ? 1 : 0));
    await ctx.store.writeView(fileOf(ctx), JSON.stringify({ format: 1, chats: chats.slice(-CHATS_KEPT) }));
    return result;
  });
}

/** Redacted before it is clipped, so that no secret is cut in half. */
export const brief = (ctx: Context, text: string, max: number): string =>
  oneLine(ctx.redact(text.slice(0, 20_000)), max);

export const addLast = <Item>(list: Item[], items: Item[], most: number): Item[] =>
  [...new Set([...list.filter((item) => !items.includes(item)), ...items])].slice(-most);

export function noteRequests(ctx: Context, trail: Trail, requests: Trail["requests"]): void {
  const all = [...trail.requests, ...requests.map(({ text, at }) => ({ text: brief(ctx, text, 400), at }))];
  trail.requests = all.length > 4 ? [...all.slice(0, 1), ...all.slice(-3)] : all;
}

export function noteTodos(ctx: Context, trail: Trail, todos: Trail["todos"]): void {
  trail.todos = todos.slice(0, 30).map(({ text, done }) => ({ text: brief(ctx, text, 120), done }));
}

export const MAX_EDITED = 100;
export const MAX_MESSAGE = 800;

import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { type EventOf, isEvent } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { pathMatcher } from "../../model/scope.ts";
import { lastGreenIn } from "../checkpoints/last-green.ts";
import { type Checkpoint, findCheckpoint, latestNamed } from "../checkpoints/records.ts";
import { queryTerms } from "../search/terms.ts";
import { readStanding } from "../verdict/read.ts";
import { holdsNow } from "../verdict/verdict.ts";

// What the ledger shows around a dead end that someone records.

const JUST_MS = 30 * 60_000;

/** The latest files that are known to be good: where the tests passed, a named checkpoint, or the task's start. */
export async function lastGood(ctx: Context, ledger: LedgerId): Promise<Checkpoint | null> {
  const named = await latestNamed(ctx, ledger);
  const green = lastGreenIn((await readOutline(ctx, ledger)).events, ctx.store.worktree);
  if (!green?.checkpoint || (named && named.createdAt > green.ts)) return named;
  return findCheckpoint(ctx, green.checkpoint).catch(() => named);
}

export async function failsNow(ctx: Context, ledger: LedgerId): Promise<boolean> {
  const { verdicts } = await readStanding(ctx, ledger);
  return verdicts.some(({ failures }) => failures.some(holdsNow));
}

/** The attempt that hooks saw undone a moment ago, in one of these files if any are named. */
export async function justUndone(
  ctx: Context,
  ledger: LedgerId,
  files?: string[],
): Promise<EventOf<"dead-end"> | null> {
  const last = (await readOutline(ctx, ledger)).events.findLast((event) => isEvent(event, "dead-end"));
  if (!last?.failed || ctx.now().getTime() - Date.parse(last.ts) > JUST_MS) return null;
  return !files?.length || last.files?.some(await pathMatcher(files)) ? last : null;
}

const REJECTS = /n't\b|\b(?:no|not|never|avoid|without|instead|rather|over|drop|remove|stop|replace)\b/i;
const EMPTY = new Set(queryTerms("use using used try tried add adding keep make go"));

const termsOf = (words: string): string[] => queryTerms(words).filter((term) => !EMPTY.has(term));

/** Whether a dead end's words are found in the lines that a patch changes. */
export function speaksOf(text: string, patch: string): boolean {
  const changed = new Set(termsOf(patch.match(/^[+-](?![+-]).*/gm)?.join("\n") ?? ""));
  return termsOf(text).some((term) => changed.has(term));
}

/** The standing decisions that choose the approach which `text` names, in nearly its words. */
export async function decisionsFor(
  ctx: Context,
  ledger: LedgerId,
  text: string,
): Promise<{ id: string; text: string; from: LedgerId }[]> {
  const tried = termsOf(text);
  const found = [];
  for (const from of new Set([ledger, null])) {
    for (const event of (await readOutline(ctx, from)).events) {
      // One that rejects something may be the very lesson of this dead end.
      if (!isEvent(event, "decision") || REJECTS.test(event.text) || REJECTS.test(text)) continue;
      const chosen = termsOf(event.text);
      const shared = tried.filter((term) => chosen.includes(term)).length;
      if (shared >= Math.max(2, 0.75 * tried.length, 0.5 * chosen.length))
        found.push({ id: event.id, text: event.text, from });
    }
  }
  return found;
}

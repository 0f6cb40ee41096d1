import { AgentpackError } from "../../base/error.ts";
import { tryJson } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory } from "../../ledger/history.ts";
import type { Found } from "../../ledger/lookup.ts";
import { isRebuilt, withFreshViews } from "../../ledger/refresh.ts";
import { write } from "../../ledger/write.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { StoredText } from "../../model/ports/store.ts";
import { checkpointsIn, isNamed } from "../../work/checkpoints/records.ts";
import { FORGETTABLE, FORGOTTEN, forgottenIn, withoutWords, wordsOf } from "../../work/records/forgotten.ts";

/** Shorter words turn up by chance. */
const TELLING = 12;
/** What a clipped copy still holds of a text. */
const OPENING = 60;
/** A command that made a record ran within this time of it. */
const NEAR_MS = 10 * 60_000;
/** The fields in which other files keep a record's words. */
const COPIED = /^(?:text|reason|summary|snippet|status|currentStatus|from|to|\d+)$/;

/** The same however a shell, JSON or markdown has quoted a text. */
const letters = (text: string): string => text.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, "");

/** Whether a chat's entry repeats a record: as the command that made it, or word for word. */
export function isQuotedBy(event: LedgerEvent, entry: { type: string; ts: string; text: string }): boolean {
  const said = letters(entry.text);
  const isNear = entry.type === "step" && Math.abs(Date.parse(entry.ts) - Date.parse(event.ts)) < NEAR_MS;
  return wordsOf(event).some((text) => {
    const words = letters(text);
    // Other runs of a check have the same command.
    if (event.type === "evidence") return isNear && words.length > 0 && said.includes(words.slice(0, OPENING));
    if (words.length < TELLING) return isNear && said.includes("agentpack") && entry.text.includes(text);
    return said.includes(entry.type === "step" ? words.slice(0, OPENING) : words);
  });
}

/** A record, and the copies that a task's start or an import gave other ids. */
export async function copiesOf(ctx: Context, { event }: Found): Promise<Found[]> {
  if (!FORGETTABLE.includes(event.type)) {
    const message = `${event.id} is of type ${event.type}. Only these can be forgotten: ${FORGETTABLE.join(", ")}.`;
    const hint = "To remove other text, add it to `redactPatterns` and run `agentpack secrets redact --write`.";
    throw new AgentpackError("invalid-input", message, hint);
  }
  const essence = (one: LedgerEvent) => JSON.stringify([one.type, wordsOf(one)]);
  const copies: Found[] = [];
  for (const ledger of [null, ...(await ctx.store.tasks())]) {
    for (const other of (await readHistory(ctx, ledger)).events) {
      if (other.ts === event.ts && essence(other) === essence(event)) copies.push({ event: other, ledger });
    }
  }
  return copies;
}

/** The checkpoints that were taken for a record, and are named after its command or its text. */
async function echoesOf(ctx: Context, { event, ledger }: Found): Promise<LedgerEvent[]> {
  const taken = checkpointsIn((await readHistory(ctx, ledger)).events).filter((one) => !isNamed(one));
  return taken.filter(({ ts, summary }) => isQuotedBy(event, { type: "step", ts, text: summary }));
}

/** Gives each stored file as it is without these records, or null where it goes whole. */
function eraser(events: LedgerEvent[]): (file: StoredText) => string | null {
  const ids = new Set(events.map(({ id }) => id));
  const words = events.flatMap(wordsOf);
  const attachments = events.map((event) => (event.type === "evidence" ? event.path : event.patch));
  const openings = words.map((text) => letters(text).slice(0, OPENING / 2)).filter(Boolean);
  const names = (text: string) => [...ids].some((id) => text.includes(id));
  const quotes = (text: string) => {
    const all = letters(text);
    return openings.some((opening) => all.includes(opening));
  };

  function eraseLines({ text, eventAt }: StoredText): string {
    const lines = text.split("\n").map((line, at) => {
      const event = ids.has(eventAt?.(at + 1) ?? "") && tryJson(line.trim());
      const kept = event ? JSON.stringify(withoutWords(event as LedgerEvent)) : line;
      return kept.includes('"details":') ? eraseDetails(kept) : kept;
    });
    return lines.join("\n");
  }

  /** A checkpoint without a folder holds the task's state in its event. */
  function eraseDetails(line: string): string {
    const event = Object(tryJson(line.trim()));
    const details = JSON.stringify(event.details ?? null);
    const erased = eraseValues(details);
    return erased === details ? line : JSON.stringify({ ...event, details: JSON.parse(erased) });
  }

  function eraseValues(text: string): string {
    let found = false;
    if (typeof tryJson(text) !== "object") return text;
    const value: unknown = JSON.parse(text, (field, inner) => {
      if (!COPIED.test(field) || !words.includes(inner)) return inner;
      found = true;
      return FORGOTTEN;
    });
    return found ? `${JSON.stringify(value, null, 2)}\n` : text;
  }

  return (file) => {
    const { path, role, text } = file;
    if (attachments.includes(path)) return null;
    if (role === "ledger") return eraseLines(file);
    if (/(?:^|\/)evidence\//.test(path)) return text;
    // The search index holds words only as hashes, which still answer a guess.
    if (path.startsWith("cache/search/")) return null;
    if (/[\\/]exports[\\/]/.test(path)) return names(text) ? null : text;
    // What lies outside the pack and can be rebuilt is the chats' own, and has been already.
    if (role === "derived" && !/^(?:cache|tmp)\//.test(path)) return text;
    if (isRebuilt(file) || path.endsWith("/resume.md")) return names(text) || quotes(text) ? null : text;
    return path.endsWith(".json") && role === "file" && (names(text) || quotes(text)) ? eraseValues(text) : text;
  };
}

/** Withdraws the records with a mark that bundles honour, and takes their words out of every stored file. */
export async function eraseRecords(ctx: Context, records: Found[]): Promise<void> {
  const { texts } = ctx.store;
  if (!texts) throw new AgentpackError("unsupported", "This store cannot rewrite what it holds.", "Use `fsStore`.");
  await write(ctx, { name: "forget", ledger: null, key: undefined }, async (writer) => {
    for (const { event, ledger } of records) {
      if (forgottenIn((await readHistory(ctx, ledger)).events).has(event.id)) continue;
      await writer.add(ledger, { type: "retract", target: event.id, forgotten: true });
    }
    return null;
  });
  const events = records.map(({ event }) => event);
  for (const record of records) events.push(...(await echoesOf(ctx, record)));
  const erase = eraser(events);
  await withFreshViews(ctx, async () => {
    // The ledgers' turn comes second, so that a run that is cut short can be repeated: they tell what to look for.
    await texts.rewrite((file) => (file.role === "ledger" ? file.text : erase(file)));
    await texts.rewrite(erase);
  });
}

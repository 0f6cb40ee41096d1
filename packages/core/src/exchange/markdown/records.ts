import { standing } from "../../ledger/history.ts";
import { seenLive } from "../../model/checks.ts";
import type { Draft, LedgerEvent } from "../../model/events/all.ts";
import type { Written } from "../../resume/items.ts";
import { evidenceIn } from "../../work/evidence/records.ts";
import type { Said } from "./handoff.ts";
import { contentKey, isPrintOf, saysNoMore } from "./known.ts";

const isWritten = (event: LedgerEvent): event is Written => typeof event.text === "string";
const isClipped = ({ text, reason }: Pick<Written, "text" | "reason">): boolean =>
  text.endsWith("…") || !!reason?.endsWith("…");

function draftOf({ printed: _, generated: __, ...record }: Said): Draft {
  // With no fingerprint its freshness is unknown, and with this origin it never counts as seen live.
  return record.type === "evidence" ? { type: "evidence", ...record.check, origin: "imported" } : record;
}

/**
 * The events for the records that a ledger lacks. Retracted ones count as present, or each import would bring them
 * back. `elsewhere` is the repository's ledger, which an export prints from too.
 */
export function newRecords(records: Said[], events: LedgerEvent[], elsewhere: LedgerEvent[]): Draft[] {
  const byId = new Map([...elsewhere, ...events].map((event) => [event.id, event]));
  const keys = new Set(events.map(contentKey));
  const written = events.filter(isWritten);
  const clipped = new Set(standing(events).filter(isWritten).filter(isClipped));
  const live = new Set(evidenceIn(events).flatMap((run) => (seenLive(run) ? [run.family] : [])));
  const drafts: Draft[] = [];
  for (const said of records) {
    const original = said.printed && byId.get(said.printed.id);
    if ((original && isPrintOf(said.printed?.line ?? "", original)) || keys.has(contentKey(said))) continue;
    // An older result on someone's word must not become the latest, ahead of one that was seen here.
    const outranked = said.type === "evidence" && live.has(said.check.family);
    const record: Said = outranked ? { type: "note", text: `Imported result: ${said.text}` } : said;
    const key = contentKey(record);
    if (keys.has(key)) continue;
    if (isClipped(record) && written.some((event) => event.type === record.type && saysNoMore(record, event))) continue;
    keys.add(key);
    drafts.push(draftOf(record));
    for (const stub of clipped) {
      if (stub.type !== record.type || !saysNoMore(stub, record)) continue;
      drafts.push({ type: "retract", target: stub.id, reason: "Imported again in full" });
      clipped.delete(stub);
    }
  }
  return drafts;
}

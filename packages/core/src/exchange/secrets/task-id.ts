import { MARKER } from "../../base/redaction/span.ts";
import type { Context } from "../../ledger/context.ts";
import { isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { slugOf, slugOfId, wordsOf } from "../../model/task-id.ts";

/**
 * A task's id without what a secret in its title left in it; the id itself where that is nothing. The id spells the
 * secret in a way that the rules may not recognise, so its words are compared with those of the redacted title.
 */
export function harmlessId(ctx: Context, id: string, events: LedgerEvent[]): string {
  const slug = slugOfId(id);
  const created = events.find((event) => isEvent(event, "task-created"));
  const title = ctx.redact(created?.title ?? "");
  // An id also takes words from a branch, from a path that was made anonymous, and from us.
  const known = wordsOf(`${title} ${ctx.redact(created?.branch ?? "")} auto task user`);
  const explained = slug
    .split("-")
    .every((word) => known.includes(word) || (slug === slugOf(word) && known.some((whole) => whole.startsWith(word))));
  const tells = title.includes(MARKER) ? !explained : ctx.redact(slug) !== slug;
  return tells ? id.replace(`_${slug}`, () => `_${title.includes(MARKER) ? slugOf(title) : "redacted"}`) : id;
}

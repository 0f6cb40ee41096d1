import type { Context } from "../../ledger/context.ts";
import { readHistory } from "../../ledger/history.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import { forgottenIn } from "../../work/records/forgotten.ts";
import type { Bundle } from "./schema.ts";

/** A bundle without the records that have been forgotten here, also where it is to come in under other ids. */
export async function withoutForgotten(ctx: Context, bundle: Bundle): Promise<Bundle> {
  const [own, repository] = [await readHistory(ctx, bundle.task), await readHistory(ctx, null)];
  const forgotten = forgottenIn([...own.events, ...repository.events]);
  const stays = ({ id }: LedgerEvent) => !forgotten.has(id);
  return { ...bundle, events: bundle.events.filter(stays), records: bundle.records?.filter(stays) };
}

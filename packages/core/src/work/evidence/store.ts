import type { Context } from "../../ledger/context.ts";
import { ledgerPath } from "../../ledger/history.ts";
import type { Writer } from "../../ledger/write.ts";
import type { LedgerEvent, Payload } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";

/** Adds one event for each check of a line. They share its output, which gets a file of its own. The first is the main event. */
export async function addChecks(
  { workspace }: Context,
  writer: Writer,
  ledger: LedgerId,
  output: string,
  checks: Payload<"evidence">[],
): Promise<LedgerEvent[]> {
  const path = output === "" ? undefined : ledgerPath(ledger, `evidence/${writer.id}.txt`);
  if (path) writer.file(path, output);
  const events: LedgerEvent[] = [];
  for (const check of checks) {
    // A hook's check may be bound to the files later.
    const live = check.fingerprint || check.origin === "hook";
    const installed = check.installed ?? (live ? await workspace.files.installed?.(check.dir ?? ".") : undefined);
    const fields = { ...check, installed };
    events.push(
      await writer.add(ledger, { type: "evidence", ...fields, path }, events.length === 0 ? writer.id : undefined),
    );
  }
  return events;
}

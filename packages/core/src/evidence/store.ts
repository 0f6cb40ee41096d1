import type { Draft, Payload } from "../ledger/events.ts";
import { ledgerPath } from "../ledger/history.ts";
import type { Writer } from "../ledger/write.ts";
import type { LedgerId } from "../ports/store.ts";

/** Puts output in a file of its own, and returns the event that points to it. */
export function withOutput(writer: Writer, ledger: LedgerId, output: string, fields: Payload<"evidence">): Draft {
  const path = output === "" ? undefined : ledgerPath(ledger, `evidence/${writer.id}.txt`);
  if (path) writer.file(path, output);
  return { type: "evidence", ...fields, path };
}

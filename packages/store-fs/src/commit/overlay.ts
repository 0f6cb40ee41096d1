import type { Change, LedgerEvent, LedgerId } from "@agentpack/core";

// What readers add to the files: changes that are committed but not in place yet, oldest first.

const appends = (pending: Change[]) => pending.flatMap((change) => change.append ?? []);

export function pendingEvents(pending: Change[], ledger: LedgerId): LedgerEvent[] {
  const events = appends(pending).flatMap((append) => (append.ledger === ledger ? append.events : []));
  // Two spools may hold the same keyed event.
  const seen = new Set<string>();
  return events.filter(({ id }) => !seen.has(id) && seen.add(id));
}

export const pendingTasks = (pending: Change[]): string[] => appends(pending).flatMap(({ ledger }) => ledger ?? []);

export const pendingPointers = (pending: Change[]): Map<string, string | null> =>
  new Map(pending.flatMap((change) => Object.entries(change.pointers ?? {})));

export const pendingFile = (pending: Change[], path: string): string | undefined =>
  pending.flatMap((change) => change.files ?? []).findLast((file) => file.path === path)?.text;

import type { Place } from "@agentpack/core";
import { writeFailure } from "../errno.ts";
import { withLease } from "./lease.ts";
import { addMark, liveMarks, removeMark } from "./marks.ts";

const own = new WeakMap<Place, Map<string, string[]>>();

/** Takes a snapshot under a lease, and pins it: no ledger names it yet, and it must last until one does. */
export const takePinned = <Taken extends { id: string }>(place: Place, take: () => Promise<Taken>): Promise<Taken> =>
  withLease(place, async (confirm) => {
    const snapshot = await take();
    const pins = own.get(place) ?? new Map<string, string[]>();
    own.set(place, pins);
    try {
      // Looking clears the pins of ended processes, which would otherwise pile up between collections.
      pinned(place);
      pins.set(snapshot.id, [...(pins.get(snapshot.id) ?? []), addMark(place, "pin", snapshot.id)]);
    } catch (error) {
      throw writeFailure(error, place.packDir);
    }
    confirm();
    return snapshot;
  });

/** Undoes one `takePinned` of this workspace. Other takes of the same content keep their pins. */
export function unpin(place: Place, snapshot: string): void {
  const pins = own.get(place);
  const mark = pins?.get(snapshot)?.shift();
  if (mark) removeMark(mark);
  if (pins?.get(snapshot)?.length === 0) pins.delete(snapshot);
}

export const pinned = (place: Place): Set<string> => new Set(liveMarks(place, "pin").map(({ subject }) => subject));

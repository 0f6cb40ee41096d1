import type { Clients, TranscriptPage } from "@agentpack/core";
import { beginning, cursorAt, positionOf } from "./cursor.ts";
import type { Format } from "./format.ts";
import { Reading } from "./reading.ts";
import { asLines, type Source, withFile } from "./source.ts";

type Request = Omit<Parameters<Clients["readTranscript"]>[0], "client">;

/** A page, with what its reading found out about the chat. Undefined for a missing file or one of another format. */
export function readPage(
  format: Format,
  root: string,
  { file, cursor }: Request,
  bytes?: number,
): { page: TranscriptPage; reading: Reading } | undefined {
  const read = (opened: Source) => {
    const source = asLines(opened, format.split);
    const known = positionOf(source, cursor);
    const reading = new Reading(format, { file, root }, source, known ?? beginning());
    const more = reading.readPage(bytes);
    if (!known && !reading.understood) return undefined;
    const { happenings, parent, skipped, position } = reading;
    const page = { happenings, cursor: cursorAt(source, position), fromStart: !known, more, skipped };
    return { page: parent ? { ...page, parent } : page, reading };
  };
  const plain = file.endsWith(".zst") ? undefined : withFile(file, read);
  // A chat's transcript may have been compressed since its hooks named it. Small pages are for a look at the start.
  const source = plain ? undefined : format.unpacked?.(file.replace(/(?:\.zst)?$/, ".zst"), bytes !== undefined);
  return source ? read(source) : plain;
}

/** Every page of a file, from its start. */
export function* allPages(format: Format, root: string, file: string, bytes?: number): Generator<Reading> {
  for (let read = readPage(format, root, { file }, bytes); read; ) {
    yield read.reading;
    read = read.page.more ? readPage(format, root, { file, cursor: read.page.cursor }, bytes) : undefined;
  }
}

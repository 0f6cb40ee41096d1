import * as v from "valibot";
import { read } from "./content.ts";
import type { Source } from "./source.ts";

/** Where a line starts and ends in the file. */
export type Span = [start: number, end: number];

/** A call that has no result yet, or a prompt that the agent has not been given yet. */
export interface Waiting {
  key: string;
  lines: Span[];
  /** An earlier page has given it as still open. */
  told: boolean;
}

/** What a reader knows between two pages. Words stay in the transcript: it holds only their places and digests. */
export interface Position {
  offset: number;
  /** The offset lies inside a line that is too long to read. */
  skipping: boolean;
  /** The time of the last line that had one. */
  time: number | null;
  /** A turn has begun and not ended. */
  working: boolean;
  held: Record<string, Span>;
  calls: Waiting[];
  queue: Waiting[];
  /** For a format's own flags and digests. */
  marks: Record<string, string>;
  /** Digests of what was read lately, for a format that writes things again. */
  seen: string[];
}

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const span = v.tuple([count, count]);
const waiting = v.array(v.object({ key: v.string(), lines: v.array(span), told: v.boolean() }));
const cursorSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    seal: v.string(),
    offset: count,
    skipping: v.boolean(),
    time: v.nullable(v.pipe(v.number(), v.minValue(-8e15), v.maxValue(8e15))),
    working: v.boolean(),
    held: v.record(v.string(), span),
    calls: waiting,
    queue: waiting,
    marks: v.record(v.string(), v.string()),
    seen: v.array(v.string()),
  }),
);

/** Short, and only for telling a few texts apart. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

const SEALED = 1024;

/** Both ends of what has been read. A file that was replaced or cut short differs there. */
function sealOf(source: Source, offset: number): string {
  const ends = [source.bytes(0, Math.min(SEALED, offset)), source.bytes(Math.max(0, offset - SEALED), offset)];
  return digest(Buffer.concat(ends).toString("latin1"));
}

export const beginning = (): Position => ({
  offset: 0,
  skipping: false,
  time: null,
  working: false,
  held: {},
  calls: [],
  queue: [],
  marks: {},
  seen: [],
});

export const cursorAt = (source: Source, position: Position): string =>
  JSON.stringify({ ...position, seal: sealOf(source, position.offset) });

/** Undefined unless the cursor is one of this very file. */
export function positionOf(source: Source, cursor: string | undefined): Position | undefined {
  const found = read(cursorSchema, cursor);
  return found && found.offset <= source.size && found.seal === sealOf(source, found.offset) ? found : undefined;
}

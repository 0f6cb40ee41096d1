import { basename, dirname } from "node:path";
import { type Fields, text } from "../happenings/fields.ts";
import { transcriptsIn } from "../transcripts/files.ts";
import { findLast } from "../transcripts/tail.ts";

/** The client rounds to seconds, and the hook takes a moment to start. */
const TOLERANCE_MS = 5000;
const MAX_TRIED = 20;

const lastResponseIn = (file: string): number | undefined =>
  findLast(file, '"type":"assistant"', ({ type, timestamp }) =>
    type === "assistant" ? Date.parse(text(timestamp) ?? "") : undefined,
  );

/**
 * The chat that a fork was made from. Claude Code does not name it, and has not written the fork's transcript yet. It
 * does say how long ago the model last answered, and the parent's transcript lies in the same folder.
 */
export function parentOf({ transcript_path, seconds_since_last_response: seconds }: Fields): string | undefined {
  const own = text(transcript_path);
  if (!own || typeof seconds !== "number") return undefined;
  const answered = Date.now() - seconds * 1000;
  const [nearest] = transcriptsIn(dirname(own), 0)
    .filter(({ file, written }) => file !== own && written > answered - TOLERANCE_MS)
    .sort((a, b) => a.written - b.written)
    .slice(0, MAX_TRIED)
    .map(({ file }) => ({ file, off: Math.abs((lastResponseIn(file) ?? 0) - answered) }))
    .filter(({ off }) => off < TOLERANCE_MS)
    .sort((a, b) => a.off - b.off);
  return nearest && basename(nearest.file, ".jsonl");
}

import type { Redact } from "../../../base/redaction/redactor.ts";
import { wellFormed } from "../../../base/text/safe.ts";

export type Stream = "stdout" | "stderr";

/** Consecutive text of one stream. */
export interface Piece {
  stream: Stream;
  text: string;
}

/** For each stream, the text that lay just beyond a cut. */
export type Margins = Record<Stream, string>;

/**
 * Redacts `text`, which was cut from between `before` and `after`. Half a secret looks harmless, so it is redacted
 * with its neighbours and without them, and only what both ways agree on is kept.
 */
export function redactExcerpt(redact: Redact, before: string, text: string, after: string): string {
  const alone = redact(text);
  if (!before && !after) return alone;
  const led = before ? redact(before + text) : alone;
  const whole = after ? redact(before + text + after) : led;
  let shared = 0;
  while (shared < alone.length && alone[alone.length - 1 - shared] === led[led.length - 1 - shared]) shared++;
  let end = 0;
  while (end < led.length && led[end] === whole[end]) end++;
  return wellFormed(led.slice(led.length - shared, end));
}

/** Shares out a stream's redacted text among its pieces. Pieces that a secret spans are joined. */
function shareOut(redact: Redact, pieces: Piece[], redacted: string): void {
  let start = 0;
  let end = redacted.length;
  let first = 0;
  let last = pieces.length - 1;
  for (let piece = pieces[first]; piece && first < last; piece = pieces[++first]) {
    const text = redacted.startsWith(piece.text, start) ? piece.text : redact(piece.text);
    if (!redacted.startsWith(text, start)) break;
    piece.text = text;
    start += text.length;
  }
  for (let piece = pieces[last]; piece && first < last; piece = pieces[--last]) {
    const text = redacted.endsWith(piece.text, end) ? piece.text : redact(piece.text);
    if (end - text.length < start || !redacted.endsWith(text, end)) break;
    piece.text = text;
    end -= text.length;
  }
  for (const [i, piece] of pieces.slice(first, last + 1).entries()) piece.text = i ? "" : redacted.slice(start, end);
}

/** Redacts each stream as one text, since a secret may span lines, and puts the two back in their order. */
export function redactPieces(redact: Redact, pieces: Piece[], margins: { before?: Margins; after?: Margins }): string {
  const copies = pieces.map((piece) => ({ ...piece }));
  for (const stream of ["stdout", "stderr"] as const) {
    const own = copies.filter((piece) => piece.stream === stream);
    const raw = own.map((piece) => piece.text).join("");
    const redacted = redactExcerpt(redact, margins.before?.[stream] ?? "", raw, margins.after?.[stream] ?? "");
    if (redacted !== raw) shareOut(redact, own, redacted);
  }
  const parts: string[] = [];
  let previous: Piece | undefined;
  for (const piece of copies) {
    if (!piece.text) continue;
    if (previous && previous.stream !== piece.stream && !previous.text.endsWith("\n")) parts.push("\n");
    parts.push(piece.text);
    previous = piece;
  }
  return parts.join("");
}

import type { Redact } from "../../base/redaction/redactor.ts";
import { byteLength, firstBytes, lastBytes } from "./output/bytes.ts";
import { streamDecoder } from "./output/decoder.ts";
import { type Margins, type Piece, redactPieces, type Stream } from "./output/excerpt.ts";
import { failureLines } from "./output/failures.ts";
import { lineReader } from "./output/lines.ts";

interface KeptOutput {
  /** Plain and redacted; at most 1 MiB as UTF-8. */
  text: string;
  /** How many bytes were written, kept or not. */
  bytes: number;
  /** Whether the middle was left out. */
  cut: boolean;
}

interface OutputKeeper {
  write(chunk: Uint8Array, stream: Stream): void;
  finish(): KeptOutput;
}

const LIMIT = 1024 * 1024;
const HEAD = LIMIT / 4;
const TAIL = LIMIT - HEAD;
/** How much is read beyond a cut, to know a secret that lies across it. */
const MARGIN = 32_768;
/** Small strings die young, which keeps the heap small. */
const STEP = 16_384;

const ended = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

/** Fits redacted text into `room` bytes, keeping the failure lines of whatever has to go. */
function fit(parts: { head: string; failures: string[]; tail: string }, bytes: number, room: number): string {
  const head = firstBytes(parts.head, HEAD);
  const search = (text: string) => {
    const found = failureLines((clean) => clean, LIMIT / 16);
    found.search(text);
    return found.lines;
  };
  const early = [...search(parts.head.slice(head.length)), ...parts.failures];
  // Room is set aside for the marks and for the failure lines of what the tail loses.
  const tail = lastBytes(parts.tail, room - byteLength(head + early.join("")) - LIMIT / 16 - 8192);
  const failures = [...new Set([...early, ...search(parts.tail.slice(0, parts.tail.length - tail.length))])].join("");
  const mark = `[output cut: the middle of ${bytes} bytes is left out${failures && ", except these failure lines"}]\n`;
  return `${ended(head)}${mark}${failures && `${failures}[end of cut]\n`}${tail}`;
}

/** Keeps what is worth keeping of a command's output, in constant memory. Only what is kept has to be redacted. */
export function keepOutput(redact: Redact): OutputKeeper {
  const head: Piece[] = [];
  let headLength = 0;
  let tail: Piece[] = [];
  let tailLength = 0;
  const afterHead: Margins = { stdout: "", stderr: "" };
  const beforeTail: Margins = { stdout: "", stderr: "" };
  const failures = failureLines(redact);
  let dropped = false;
  let bytes = 0;

  function passed(stream: Stream, text: string): void {
    const earlier = beforeTail[stream];
    if (text.length >= MARGIN) beforeTail[stream] = text;
    else beforeTail[stream] = (earlier.length > 2 * MARGIN ? earlier.slice(-MARGIN) : earlier) + text;
  }

  function dropMiddle(): void {
    let count = 0;
    for (let piece = tail[0]; piece && tailLength - piece.text.length >= TAIL; piece = tail[++count]) {
      const { stream, text } = piece;
      tailLength -= text.length;
      failures.search(
        text,
        beforeTail[stream],
        () => tail.find((next, i) => i > count && next.stream === stream)?.text ?? "",
      );
      passed(stream, text);
    }
    tail = tail.slice(count);
    dropped ||= count > 0;
  }

  function add(stream: Stream, text: string): void {
    if (!text) return;
    const toHead = headLength < HEAD && tail.length === 0;
    const pieces = toHead ? head : tail;
    const last = pieces.at(-1);
    if (last?.stream === stream && last.text.length < MARGIN) last.text += text;
    else pieces.push({ stream, text });
    if (toHead) headLength += text.length;
    else tailLength += text.length;
    if (toHead) passed(stream, text);
    else if (afterHead[stream].length < MARGIN) afterHead[stream] += text;
    if (tailLength > TAIL + 2 * MARGIN) dropMiddle();
  }

  function erase(stream: Stream, lines: number): void {
    const last = (tail.length > 0 ? tail : head).at(-1);
    if (last?.stream !== stream) return;
    let end = last.text.lastIndexOf("\n") + 1;
    for (let left = lines; left > 0 && end > 0; left--) end = end > 1 ? last.text.lastIndexOf("\n", end - 2) + 1 : 0;
    if (tail.length > 0) tailLength -= last.text.length - end;
    else headLength -= last.text.length - end;
    last.text = last.text.slice(0, end);
  }

  const open = (stream: Stream) => ({
    decoder: streamDecoder(),
    reader: lineReader({ add: (text) => add(stream, text), erase: (lines) => erase(stream, lines) }),
  });
  const streams = { stdout: open("stdout"), stderr: open("stderr") };

  return {
    write(chunk, stream) {
      const { decoder, reader } = streams[stream];
      bytes += chunk.length;
      for (let at = 0; at < chunk.length; at += STEP) reader.write(decoder(chunk.subarray(at, at + STEP)));
    },
    finish() {
      for (const { decoder, reader } of Object.values(streams)) {
        reader.write(decoder(new Uint8Array(0), true));
        reader.end();
      }
      let first = dropped
        ? redactPieces(redact, head, { after: afterHead })
        : redactPieces(redact, head.concat(tail), {});
      let last = dropped ? redactPieces(redact, tail, { before: beforeTail }) : "";
      if (!dropped) {
        if (byteLength(first) <= LIMIT) return { text: first, bytes, cut: false };
        const start = firstBytes(first, HEAD);
        [first, last] = [start, first.slice(start.length)];
      }
      return { text: fit({ head: first, failures: failures.lines, tail: last }, bytes, LIMIT - 1), bytes, cut: true };
    },
  };
}

// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal controls are this file's subject
import { plainText } from "../../../base/text/safe.ts";
import { detached } from "./bytes.ts";

interface LineSink {
  add(text: string): void;
  /** The program moved the cursor up to draw its last lines again. */
  erase(lines: number): void;
}

const BINARY_MARK = "[binary output omitted]\n";
/** A longer line is passed on in parts. */
const LONGEST_LINE = 65_536;
const SPECIAL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/;
/** Controls that no text and no terminal program uses. */
const ODD = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/;
const COLOUR = /\x1b\[[\d;:]{0,64}m/g;
const TO_LINE_START = /\x1b\[[01]?G|\x1b\[2K|\x1b\[\d{2,4}D/g;
const CURSOR_UP = /\x1b\[(\d{0,3})[AF]/;

function share(line: string, matches: (code: number) => boolean): number {
  const length = Math.min(line.length, 512);
  let count = 0;
  for (let i = 0; i < length; i++) if (matches(line.charCodeAt(i))) count++;
  return count / length;
}

/** Text with a stray control, or names that NUL separates, is not binary. Within binary data, far less is needed. */
function isBinary(line: string, withinBinary: boolean): boolean {
  const invalid = (code: number) => code === 0xfffd;
  if (!ODD.test(line)) return withinBinary && (line.length < 4 || share(line, invalid) > 0.2);
  if (withinBinary || line.includes("\0\0")) return true;
  return share(line, (code) => invalid(code) || (code < 0x20 && code !== 0x1b && code !== 0x09)) > 0.2;
}

/** What a terminal would be left showing of one line. */
function lastDrawn(line: string): string {
  const frames = line.replace(TO_LINE_START, "\r").split("\r");
  const frame = frames.findLast((text) => plainText(text) !== "") ?? "";
  if (!frame.includes("\b")) return frame;
  const shown: string[] = [];
  for (const char of frame) {
    if (char === "\b") shown.pop();
    else shown.push(char);
  }
  return shown.join("");
}

/** Whether carriage returns end lines here, as in old Mac files. The frames of a progress bar repeat their words. */
function endsLinesWithReturns(text: string): boolean {
  if (text.includes("\x1b") || !text.includes("\r")) return false;
  const lines = text.slice(0, 4096).split("\r").filter(Boolean);
  const wordings = new Set(lines.map((line) => line.replace(/\P{L}+/gu, "")));
  return wordings.size > Math.max(2, lines.length / 2);
}

/** Where to part an overlong line: at a space if there is one, and never inside an escape or a character. */
function partingPoint(line: string): number {
  const from = line.length - 4096;
  const end = line.slice(from);
  const lastEscape = end.lastIndexOf("\x1b");
  if (lastEscape >= 0) return from + lastEscape;
  return from + (end.lastIndexOf(" ") + 1 || end.length);
}

/** Turns one stream's text into plain, whole lines, so that the other stream cannot land inside a secret. */
export function lineReader(sink: LineSink): { write(text: string): void; end(): void } {
  let pending = "";
  let binary = false;
  let sawNewline = false;

  function mendLineEnds(): void {
    if (!sawNewline && endsLinesWithReturns(pending)) pending = pending.replaceAll("\r", "\n");
  }

  function cleanLines(text: string): string {
    const lines = text.split("\n");
    const kept: string[] = [];
    for (const [i, line] of lines.entries()) {
      const ending = i < lines.length - 1 ? "\n" : "";
      if (!line && !ending) break;
      const wasBinary = binary;
      binary = isBinary(line, binary);
      if (!binary) kept.push((SPECIAL.test(line) ? plainText(lastDrawn(line).replaceAll("\0", "\n")) : line) + ending);
      else if (!wasBinary) kept.push(BINARY_MARK);
    }
    return detached(kept.join(""));
  }

  function emit(raw: string): void {
    const plain = !SPECIAL.test(raw);
    const text = plain ? raw : raw.replace(COLOUR, "").replaceAll("\r\n", "\n").replaceAll("\ufeff", "");
    if (!binary && (plain || !SPECIAL.test(text))) {
      sink.add(text);
      return;
    }
    for (const [i, part] of (ODD.test(text) ? [text] : text.split(CURSOR_UP)).entries()) {
      if (i % 2 === 1) sink.erase(Number(part) || 1);
      else sink.add(cleanLines(part));
    }
  }

  return {
    write(text) {
      const end = text.lastIndexOf("\n") + 1;
      if (end > 0) {
        sawNewline = true;
        emit(pending + text.slice(0, end));
        pending = "";
      }
      pending += text.slice(end);
      if (pending.length <= LONGEST_LINE) return;
      mendLineEnds();
      if (pending.includes("\r") || pending.includes("\x1b")) {
        // A progress bar can redraw for hours without ending its line. Its last whole frame is enough.
        const frames = pending.replace(TO_LINE_START, "\r").split("\r");
        const open = frames.pop() ?? "";
        if (frames.length > 0 && !ODD.test(pending)) pending = `${lastDrawn(frames.join("\r"))}\r${open}`;
        if (pending.length <= LONGEST_LINE) return;
      }
      const at = partingPoint(pending);
      emit(pending.slice(0, at));
      pending = pending.slice(at);
    },
    end() {
      mendLineEnds();
      emit(pending);
      pending = "";
    },
  };
}

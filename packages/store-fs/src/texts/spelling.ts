import { isUtf8 } from "node:buffer";
import type { StoredText } from "@agentpack/core";
import { codecFor, codecForLedger } from "../disk/encoding.ts";
import { lineEnd, parseLine } from "../ledger/lines.ts";
import type { Located } from "./walk.ts";

/** A file as text, and the way back to bytes that changes only what the new text changes. */
export interface Spelled {
  stored: StoredText;
  encode(text: string): Buffer;
}

function idOf(line: string): string | null {
  const event = parseLine(line, 1);
  return event && typeof event !== "string" ? event.id : null;
}

/** An older line without an id derives one from its content, so a changed one has to spell it out. */
function keepingId(before: string, line: string): string {
  const id = idOf(before);
  if (id === null || idOf(line) === id) return line;
  const field = `"id":${JSON.stringify(id)}`;
  const filled = line.replace(/"id"\s*:\s*(?:null|"")/, () => field);
  if (idOf(filled) === id) return filled;
  const end = line.lastIndexOf("}");
  const added = `${line.slice(0, end)},${field}${line.slice(end)}`;
  if (idOf(added) === id) return added;
  throw new Error(`Event ${id} would not survive its redaction.`);
}

function spellLedger(path: string, bytes: Buffer): Spelled {
  const codec = codecForLedger((length) => bytes.subarray(0, length));
  const raw: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = lineEnd(bytes, start, codec);
    raw.push(bytes.subarray(start, end < 0 ? undefined : end));
    start = end < 0 ? bytes.length : end;
  }
  const lines = raw.map((line) => codec.decode(line));
  return {
    stored: { path, role: "ledger", text: lines.join(""), eventAt: (line) => idOf(lines[line - 1] ?? "") },
    encode(text) {
      const changed = text.split(/(?<=\n)/);
      if (changed.length !== lines.length) throw new Error("A ledger must keep its number of lines.");
      return Buffer.concat(
        raw.map((old, i) => {
          const [before = "", line = ""] = [lines[i], changed[i]];
          return line === before ? old : codec.encode(keepingId(before, line));
        }),
      );
    },
  };
}

export function spell({ path, role }: Located, bytes: Buffer): Spelled {
  if (role === "ledger") return spellLedger(path, bytes);
  const codec = codecFor(bytes);
  if (codec.newline.length > 1 || isUtf8(bytes)) {
    return { stored: { path, role, text: codec.decode(bytes) }, encode: codec.encode };
  }
  // Latin-1 gives every byte back as it was.
  return { stored: { path, role, text: bytes.toString("latin1") }, encode: (text) => Buffer.from(text, "latin1") };
}

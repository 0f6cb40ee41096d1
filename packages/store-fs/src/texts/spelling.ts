import { decodeText, type StoredText } from "@agentpack/core";
import { encodeText, encodingOf, exactText } from "@agentpack/core/internal";
import { linesIn, parseLine } from "../ledger/lines.ts";
import type { Located } from "./walk.ts";

/** A file as text, and the way back to bytes that changes only what the new text changes. */
interface Spelled {
  stored: StoredText;
  encode(text: string): Buffer;
}

function idOf(line: string): string | null {
  const event = parseLine(Buffer.from(line), 1);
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
  const raw = [...linesIn(bytes)];
  const lines = raw.map((line) => line.toString());
  return {
    stored: { path, role: "ledger", text: lines.join(""), eventAt: (line) => idOf(lines[line - 1] ?? "") },
    encode(text) {
      const changed = text.split(/(?<=\n)/);
      if (changed.length !== lines.length) throw new Error("A ledger must keep its number of lines.");
      return Buffer.concat(
        raw.map((old, i) => {
          const [before = "", line = ""] = [lines[i], changed[i]];
          return line === before ? old : Buffer.from(keepingId(before, line));
        }),
      );
    },
  };
}

export function spell({ path, role }: Located, bytes: Buffer): Spelled {
  if (role === "ledger") return spellLedger(path, bytes);
  const stored = { path, role, text: exactText(bytes) ?? decodeText(bytes) };
  return { stored, encode: (text) => Buffer.from(encodeText(text, encodingOf(bytes))) };
}

import { fstatSync } from "node:fs";
import type { LedgerEvent } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { readAt, withFile } from "../disk/files.ts";
import { blocks, ledgerCodec, lineEnd, lineStart, parseLine } from "./lines.ts";
import { isOlder } from "./older-line.ts";

const SEQ = '"seq":';

/** Lines of the older layout need their numbers, and their ids may be spelled nowhere in the file. */
function walk(fd: number, prefix: string, needle: string): LedgerEvent[] {
  const codec = ledgerCodec(fd);
  const found: LedgerEvent[] = [];
  let number = 0;
  for (const block of blocks(fd, 0, fstatSync(fd).size, codec)) {
    for (let start = 0; start < block.length; ) {
      const next = lineEnd(block, start, codec);
      const end = next < 0 ? block.length : next;
      // One at a time, or a damaged line would decide how its neighbours are decoded.
      const line = codec.decode(block.subarray(start, end));
      start = end;
      number++;
      const parsed = line.includes(needle) || !line.includes(SEQ) ? parseLine(line, number) : null;
      if (parsed && typeof parsed !== "string" && parsed.id.startsWith(prefix)) found.push(parsed);
    }
  }
  return found;
}

function scan(fd: number, prefix: string): LedgerEvent[] {
  const codec = ledgerCodec(fd);
  // Only plain characters are sure to be spelled in the file as they are typed.
  const spelled = `"${/^[\w-]*/.exec(prefix)?.[0] ?? ""}`;
  const [beginning = ""] = codec.decode(readAt(fd, 0, 256)).split("\n");
  if (!beginning.includes(SEQ)) return walk(fd, prefix, spelled);
  const needle = codec.encode(spelled);
  const found: LedgerEvent[] = [];
  for (const block of blocks(fd, 0, fstatSync(fd).size, codec)) {
    for (let hit = block.indexOf(needle); hit >= 0; ) {
      const end = lineEnd(block, hit, codec);
      const line = codec.decode(block.subarray(lineStart(block, hit, codec), end < 0 ? undefined : end));
      const parsed = parseLine(line, 0);
      if (parsed && typeof parsed !== "string" && parsed.id.startsWith(prefix)) {
        if (isOlder(parsed)) return walk(fd, prefix, spelled);
        found.push(parsed);
      }
      hit = end < 0 ? -1 : block.indexOf(needle, end);
    }
  }
  return found;
}

/** The events in a ledger file whose id starts with `prefix`. Only lines that may hold the prefix are parsed. */
export const findInLedger = (file: string, prefix: string): LedgerEvent[] =>
  unlessMissing(() => withFile(file, "r", (fd) => scan(fd, prefix))) ?? [];

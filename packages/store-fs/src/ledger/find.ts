import { fstatSync } from "node:fs";
import type { LedgerEvent } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { readAt, withFile } from "../disk/files.ts";
import { blocks, linesIn, NEWLINE, parseLine } from "./lines.ts";
import { isOlder } from "./older-line.ts";

const SEQ = '"seq":';

/** Lines of the older layout need their numbers, and their ids may be spelled nowhere in the file. */
function walk(fd: number, prefix: string, needle: string): LedgerEvent[] {
  const found: LedgerEvent[] = [];
  let number = 0;
  for (const block of blocks(fd, 0, fstatSync(fd).size)) {
    for (const line of linesIn(block)) {
      number++;
      const parsed = line.includes(needle) || !line.includes(SEQ) ? parseLine(line, number) : null;
      if (parsed && typeof parsed !== "string" && parsed.id.startsWith(prefix)) found.push(parsed);
    }
  }
  return found;
}

function scan(fd: number, prefix: string): LedgerEvent[] {
  // Only plain characters are sure to be spelled in the file as they are typed.
  const spelled = `"${/^[\w-]*/.exec(prefix)?.[0] ?? ""}`;
  const [beginning = ""] = readAt(fd, 0, 256).toString().split("\n");
  if (!beginning.includes(SEQ)) return walk(fd, prefix, spelled);
  const needle = Buffer.from(spelled);
  const found: LedgerEvent[] = [];
  for (const block of blocks(fd, 0, fstatSync(fd).size)) {
    for (let hit = block.indexOf(needle); hit >= 0; ) {
      const end = block.indexOf(NEWLINE, hit);
      const line = block.subarray(block.lastIndexOf(NEWLINE, hit) + 1, end < 0 ? undefined : end);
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

import { fstatSync } from "node:fs";
import type { LedgerEvent } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { withFile } from "../disk/files.ts";
import { blocks, ledgerCodec, lineEnd, lineStart, parseLine } from "./lines.ts";

function scan(fd: number, prefix: string): LedgerEvent[] {
  const codec = ledgerCodec(fd);
  // Only plain characters are sure to be spelled in the file as they are typed.
  const needle = codec.encode(`"${/^[\w-]*/.exec(prefix)?.[0] ?? ""}`);
  const found: LedgerEvent[] = [];
  for (const block of blocks(fd, 0, fstatSync(fd).size, codec)) {
    for (let hit = block.indexOf(needle); hit >= 0; ) {
      const end = lineEnd(block, hit, codec);
      const parsed = parseLine(codec.decode(block.subarray(lineStart(block, hit, codec), end < 0 ? undefined : end)));
      if (parsed && typeof parsed !== "string" && parsed.id.startsWith(prefix)) found.push(parsed);
      hit = end < 0 ? -1 : block.indexOf(needle, end);
    }
  }
  return found;
}

/** The events in a ledger file whose id starts with `prefix`. Only lines that hold the prefix are parsed. */
export const findInLedger = (file: string, prefix: string): LedgerEvent[] =>
  unlessMissing(() => withFile(file, "r", (fd) => scan(fd, prefix))) ?? [];

import { decodeText } from "../../base/text/decode.ts";
import type { Context } from "../../ledger/context.ts";
import { checksum } from "../../ledger/stamp.ts";
import { bare, smallFile } from "../chats/lines.ts";

// An attempt is known again by its telling lines. Only their hashes are stored.

const BOILERPLATE =
  /\b(?:return|else|elif|try|catch|except|finally|break|continue|pass|end|fi|done|do|then|default|null|nil|none|undefined|true|false|self|this|err|error|if|const|let|var|public|private|static|void|async|await)\b/gi;
const IMPORT_OR_COMMENT = /^(?:import\b|from \S+ import\b|using\b|use \S+;|#include\b|\/\/|\/\*|\* |# |-- )/;
const MIN_SUBSTANCE = 5;

/** A line that turns up in any code says nothing about which attempt this is. */
export function isTelling(line: string): boolean {
  if (IMPORT_OR_COMMENT.test(line)) return false;
  return (line.replace(BOILERPLATE, "").match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= MIN_SUBSTANCE;
}

/** Spacing, quotes, closing punctuation and a closing comment may change, and the attempt is still the same. */
const hashOf = (line: string): string => checksum(bare(line.replace(/\s(?:\/\/|#) .*/s, ""))).slice(0, 10);

/** The hashes of the telling lines that a patch adds more often than it removes. */
export function linesAddedBy(patch: string): string[] {
  const net = new Map<string, number>();
  const lines = patch.split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  for (const line of firstHunk < 0 ? [] : lines.slice(firstHunk)) {
    const step = line[0] === "+" ? 1 : line[0] === "-" ? -1 : 0;
    if (step === 0 || !isTelling(line.slice(1).trim())) continue;
    const hash = hashOf(line.slice(1));
    net.set(hash, (net.get(hash) ?? 0) + step);
  }
  return [...net].flatMap(([hash, count]) => (count > 0 ? hash : []));
}

/** How often each line stands in a file now. Empty for what is missing, too large, or no longer a file. */
export async function countLines(ctx: Context, path: string): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const bytes = await smallFile(ctx, path);
  if (!bytes) return counts;
  for (const hash of decodeText(bytes).split("\n").map(hashOf)) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  return counts;
}

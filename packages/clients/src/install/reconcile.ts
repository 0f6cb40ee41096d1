import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { readText } from "./disk.ts";
import { withoutParts, withParts } from "./edit.ts";
import type { Addition, FileRecord, Spot } from "./record.ts";
import type { FileChange } from "./types.ts";

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");
const partsOf = (additions: Addition[]) => additions.map(({ part }) => part);

/** The file as it would be without Agentpack. */
function bare(text: string, old: FileRecord | undefined, additions: Addition[]): string | null {
  if (!old) {
    // All in place with no record: a clone of a shared install, or a pack that was made anew.
    const parts = partsOf(additions);
    return withParts(text, parts) === text ? withoutParts(text, parts, null) : text;
  }
  const original = old.original === null ? null : Buffer.from(old.original, "base64").toString();
  return hashOf(text) === old.written ? original : withoutParts(text, partsOf(old.additions), original);
}

/** Brings one file to hold exactly these additions, and says what to remember of it. */
export function reconcile(
  path: string,
  spot: Spot,
  old: FileRecord | undefined,
  additions: Addition[],
): { change: FileChange | null; entry: FileRecord | null } {
  const { text: before, encoding } = readText(path);
  const parts = partsOf(additions);
  const base = before === null ? null : bare(before, old, additions);
  const dropped = old?.additions.some(({ part }) => !parts.some((kept) => isDeepStrictEqual(kept, part)));
  const after = parts.length === 0 ? base : withParts((dropped ? base : before) ?? "", parts);
  const script = before === null && parts.some((part) => part.kind === "block" && part.syntax === "sh");
  const intact = old && before !== null && withParts(before, partsOf(old.additions)) === before;
  const change = after === before ? null : { path, before, after, encoding, intact, ...(script && { mode: 0o755 }) };
  if (after === null || parts.length === 0) return { change, entry: null };
  if (old && !change) return { change, entry: { ...old, additions } };
  const original = base === null ? null : Buffer.from(base).toString("base64");
  const made = base === null || (old?.made ?? false);
  const entry = { worktree: spot.worktree, path: spot.path, made, original, written: hashOf(after), additions };
  return { change, entry };
}

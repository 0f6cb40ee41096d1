import { AgentpackError } from "../../base/error.ts";
import { isSecretFile } from "../../base/redaction/files.ts";
import type { Context } from "../../ledger/context.ts";
import { checksum } from "../../ledger/stamp.ts";
import type { EditedLines } from "../../model/chat-entries.ts";
import type { EditText } from "../../model/happenings.ts";

// An edit keeps no text, only a mark for each line: `+` for one that it wrote, `-` for one that it removed or `=` for
// one that stood beside them, and then a short hash. `|` ends a hunk.

const MAX_MARKS = 5000;
const CONTEXT = 2;

/** What a formatter may change does not make it another line. */
export const bare = (line: string): string => line.replace(/\s+/g, "").replaceAll("'", '"').replace(/[;,]$/, "");

/** Empty for a blank line. Ledgers hold these, so it can never change. */
function lineHash(line: string): string {
  const text = bare(line);
  return text && (Number.parseInt(checksum(text).slice(8), 16) >>> 1).toString(36).padStart(6, "0");
}

/** The marks of a diff's lines. A line that it removes and adds again, as when it indents it, is not written by it. */
function marksOf(diff: string): string[] {
  const lines = diff.split("\n", 4 * MAX_MARKS);
  const header = /^\n?(?:diff --git |Index: |={8}|--- \S.*\n\+\+\+ )/.test(diff);
  const start = header ? lines.findIndex((line) => line.startsWith("@@")) : 0;
  const marks = (start < 0 ? [] : lines.slice(start)).flatMap((line) => {
    const hash = /^[-+ ]/.test(line) && lineHash(line.slice(1));
    return hash ? (line[0] === " " ? "=" : line[0]) + hash : line.startsWith("@@") ? "|" : [];
  });
  const removed = new Map<string, number[]>();
  for (const [at, mark] of marks.entries())
    if (mark[0] === "-") removed.set(mark.slice(1), removed.get(mark.slice(1))?.concat(at) ?? [at]);
  for (const [at, mark] of marks.entries()) {
    const twin = mark[0] === "+" ? removed.get(mark.slice(1))?.shift() : undefined;
    if (twin !== undefined) [marks[at], marks[twin]] = [`=${mark.slice(1)}`, ""];
  }
  return marks.filter(Boolean);
}

/** What a ledger keeps of a file's diff. Lines are redacted before they are hashed, so no hash confirms a secret. */
export function editedLines(ctx: Context, path: string, diff: string): EditedLines[] {
  const marks = isSecretFile(path) ? [] : marksOf(ctx.redact(diff.slice(0, 1 << 19)));
  const changes = (mark: string) => mark[0] === "+" || mark[0] === "-";
  const near = (at: number) => marks.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(changes);
  const hash = marks
    .map((mark, at) => (near(at) ? mark : "|"))
    .slice(0, MAX_MARKS)
    .join("")
    .replace(/\|+/g, "|");
  return hash.length > 1 ? [{ path, hash }] : [];
}

export const storedMarks = (hash: string): string[] => hash.match(/[-+=][\da-z]{6}|\|/g) ?? [];

const marked = (sign: string, text = ""): string => text.replace(/^/gm, sign);

/** The same from what a tool says that it did. */
export const linesOfEdit = (ctx: Context, { paths, added, removed, diffs }: EditText): EditedLines[] =>
  paths.flatMap((path) => {
    const own = diffs?.filter((one) => one.path === path).map(({ diff }) => diff);
    return editedLines(ctx, path, own ? own.join("\n@@\n") : `${marked("-", removed)}\n${marked("+", added)}`);
  });

/** A file's bytes. Null for what is missing, too large, or no file. */
export async function smallFile(ctx: Context, path: string): Promise<Uint8Array | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    const content = await ctx.workspace.files.read(path);
    if (!content) return null;
    for await (const chunk of content) {
      size += chunk.length;
      if (size > ctx.config.checkpoint.maxFileBytes) return null;
      chunks.push(Uint8Array.from(chunk));
    }
  } catch (error) {
    if (error instanceof AgentpackError) return null;
    throw error;
  }
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** The hash of each of a text's lines, as an edit that wrote it would have kept it. */
export function hashesOf(ctx: Context, text: string): string[] {
  const [lines, clean] = [text.split("\n"), ctx.redact(text).split("\n")];
  return (clean.length === lines.length ? clean : lines.map((line) => ctx.redact(line))).map(lineHash);
}

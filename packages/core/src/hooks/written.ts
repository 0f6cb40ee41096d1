import { AgentpackError } from "../base/error.ts";
import { decodeText } from "../base/text/decode.ts";
import type { Context } from "../ledger/context.ts";
import type { EditedLines, EntryOf } from "../model/chat-entries.ts";
import type { EditText } from "../model/happenings.ts";
import { readEntries } from "../work/chats/ledger/read.ts";
import { bare, editedLines, hashesOf, linesOfEdit, smallFile, storedMarks } from "../work/chats/lines.ts";
import { snapshotOptions } from "../work/checkpoints/capture.ts";

const MAX_FILES = 100;
const EDITS_TRIED = 60;

/** Hunks without the changes that the tool does not speak of, which someone else made since the snapshot. */
function ownPart(hunks: string, { added, removed }: EditText): string {
  if (added === undefined && removed === undefined) return hunks;
  const among = (text: string) => {
    const lines = text.split("\n").map(bare).filter(Boolean);
    const whole = new Set(lines);
    // A replacement may begin or end within a line.
    return (line: string) => whole.has(line) || [lines[0], lines.at(-1)].some((end) => end && line.includes(end));
  };
  const [wrote, took] = [among(added ?? ""), removed === undefined ? () => true : among(removed)];
  const lines = hunks.split("\n");
  return lines
    .map((line) => (line[0] === "+" && !wrote(bare(line.slice(1))) ? ` ${line.slice(1)}` : line))
    .filter((line) => line[0] !== "-" || took(bare(line.slice(1))))
    .join("\n");
}

/** A file as one hunk, in which the lines that no commit holds are new. */
async function sinceCommit(ctx: Context, path: string, bytes: Uint8Array): Promise<string> {
  const lines = decodeText(bytes).replace(/\n$/, "").split("\n");
  const committed = await ctx.workspace.repository.blame?.(path, 1, lines.length);
  return lines.map((line, at) => (committed?.has(at + 1) ? " " : "+") + line).join("\n");
}

/** The lines that a tool's edit changed. Few tools say what a file held before, so the `parent` snapshot is asked. */
export async function writtenByTool(ctx: Context, edit: EditText, parent?: string): Promise<EditedLines[]> {
  const all: EditedLines[] = [];
  for (const path of edit.paths.slice(0, MAX_FILES)) {
    const bytes = await smallFile(ctx, path);
    const hunks = bytes && parent ? await ctx.workspace.snapshots.hunksSince(parent, path, bytes, 2) : null;
    const untold = edit.removed === undefined && !edit.diffs;
    // The hunks are empty where a look at the tree came between the edit and its hook.
    const diff = hunks || (bytes && untold && (!parent || hunks === "") && (await sinceCommit(ctx, path, bytes)));
    all.push(...(diff ? editedLines(ctx, path, ownPart(diff, edit)) : linesOfEdit(ctx, { ...edit, paths: [path] })));
  }
  return all;
}

/** The lines that differ between two snapshots. A file that was only moved has none. */
export async function writtenByShell(ctx: Context, paths: string[], from: string, to: string): Promise<EditedLines[]> {
  const named = new Set(paths.slice(0, MAX_FILES));
  const options = { ...(await snapshotOptions(ctx)), patch: true, only: (path: string) => named.has(path) };
  const files = await ctx.workspace.snapshots.diff(from, to, options).catch((error) => {
    if (error instanceof AgentpackError) return [];
    throw error;
  });
  return files.flatMap(({ path, patch = "", ignored }) => (ignored ? [] : editedLines(ctx, path, patch)));
}

/** The ids of the chat's latest edits most of whose lines stand in their files now. */
export async function editsInPlace(ctx: Context, chat: string): Promise<string[]> {
  const edits = (await readEntries(ctx, chat)).filter((entry): entry is EntryOf<"edit"> => entry.type === "edit");
  const files = new Map<string, Set<string>>();
  const ids: string[] = [];
  for (const { id, lines = [] } of edits.slice(-EDITS_TRIED)) {
    let balance = 0;
    for (const { path, hash } of lines) {
      const now =
        files.get(path) ?? new Set(hashesOf(ctx, decodeText((await smallFile(ctx, path)) ?? Uint8Array.of())));
      files.set(path, now);
      for (const mark of storedMarks(hash)) if (mark[0] === "+") balance += now.has(mark.slice(1)) ? 1 : -1;
    }
    if (balance > 0) ids.push(id);
  }
  return ids;
}

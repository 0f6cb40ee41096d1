import { decodeText } from "@agentpack/core";
import { encodingOf } from "@agentpack/core/internal";
import { structuredPatch } from "diff";
import { looksBinary } from "../files/chunks.ts";
import { toText } from "../files/raw-path.ts";
import type { Leaf } from "../objects/tree.ts";

// The smallest diff can take quadratic time. Past these limits a file gets one hunk, which is larger but as true.
const FILE_MS = 1000;
const TOTAL_MS = 10_000;
const LATE_FILE_MS = 10;
const CONTEXT = 3;

type Version = (Leaf & { bytes: Buffer }) | undefined;

/** Its UTF-8, a byte to a character, so that invalid bytes are compared too. Null for a binary file. */
function textOf(version: { bytes: Buffer } | undefined): string | null {
  if (!version) return "";
  const { bytes } = version;
  if (encodingOf(bytes) !== "utf-8") return Buffer.from(decodeText(bytes)).toString("latin1");
  return looksBinary(bytes) ? null : bytes.toString("latin1");
}

/** Quoted where the name could break its line. */
function label(prefix: string, version: Version): string {
  if (!version) return "/dev/null";
  const name = prefix + toText(version.path);
  const quoted = JSON.stringify(name);
  return quoted.length === name.length + 2 ? name : quoted;
}

const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;

/** One hunk from the first line that differs to the last, in linear time. */
function singleHunk(before: string, after: string): string {
  const [old = [], now = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const start = Math.max(0, head - CONTEXT);
  const trailing = Math.min(tail, CONTEXT);
  const marked = (mark: string, lines: string[]) =>
    lines.map((line) => mark + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
  const span = (lines: string[]) => range(start + 1, lines.length - tail + trailing - start);
  return [
    `@@ -${span(old)} +${span(now)} @@\n`,
    marked(" ", old.slice(start, head)),
    marked("-", old.slice(head, old.length - tail)),
    marked("+", now.slice(head, now.length - tail)),
    marked(" ", old.slice(old.length - tail, old.length - tail + trailing)),
  ].join("");
}

function hunks(before: string, after: string, timeout: number, context = CONTEXT): string {
  const patch = before && after && structuredPatch("", "", before, after, "", "", { context, timeout });
  const texts = patch
    ? patch.hunks.map(
        ({ oldStart, oldLines, newStart, newLines, lines }) =>
          `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`,
      )
    : [singleHunk(before, after)];
  return decodeText(Buffer.from(texts.join(""), "latin1"));
}

/** Bare hunks, for which line endings and a BOM do not count. */
export function textHunks(before: Buffer, after: Buffer, context: number): string {
  const [old, now] = [before, after].map((bytes) =>
    textOf({ bytes })
      ?.replace(/^\xEF\xBB\xBF/, "")
      .replaceAll("\r\n", "\n"),
  );
  if (old === undefined || now === undefined) return before.equals(after) ? "" : "Binary files differ\n";
  return old === now ? "" : hunks(old, now, FILE_MS, context);
}

function header(before: Version, after: Version): string {
  const lines = [`diff --git ${label("a/", before ?? after)} ${label("b/", after ?? before)}`];
  if (before && after) {
    if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
    if (before.path !== after.path) lines.push(`rename from ${label("", before)}`, `rename to ${label("", after)}`);
  } else {
    lines.push(after ? `new file mode ${after.mode}` : `deleted file mode ${before?.mode}`);
  }
  return `${lines.join("\n")}\n`;
}

/** Makes the patches of one diff, in git's format, within one allowance of time. */
export function patcher(): (before: Version, after: Version) => string {
  const deadline = Date.now() + TOTAL_MS;
  return (before, after) => {
    if (before && after?.bytes.equals(before.bytes)) return header(before, after);
    const [old, now] = [textOf(before), textOf(after)];
    const [oldName, newName] = [label("a/", before), label("b/", after)];
    if (old === null || now === null) return `Binary files ${oldName} and ${newName} differ\n`;
    if (old === now) return header(before, after);
    const body = hunks(old, now, Date.now() < deadline ? FILE_MS : LATE_FILE_MS);
    return `${header(before, after)}--- ${oldName}\n+++ ${newName}\n${body}`;
  };
}

import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import { bare, hashesOf, storedMarks } from "../chats/lines.ts";
import { readableChats, type Turn, turnReader } from "../chats/turns.ts";
import { attribute, type Line } from "./attribute.ts";
import { type Edit, editFinder, isAt, isElsewhere } from "./edits.ts";

/** How many lines are looked for under other names. */
const PROBES = 6;

/** The lines of a text that are not blank, with their numbers. */
export function linesOf(ctx: Context, text: string): (Line & { number: number })[] {
  const hashes = hashesOf(ctx, text);
  return text.split("\n").flatMap((text, at) => (hashes[at] ? { text, hash: hashes[at], number: at + 1 } : []));
}

/** Each line that an edit wrote (`+`) or removed (`-`), named with its two neighbours on that side of the edit. */
function inPlaces(marks: string[], sign: "+" | "-"): Map<number, string> {
  const side = [...marks.entries()].filter(([, mark]) => mark[0] !== (sign === "+" ? "-" : "+"));
  const around = (at: number) => [-1, 0, 1].map((step) => side[at + step]?.[1].slice(1) ?? "").join();
  return new Map(side.flatMap(([index, mark], at) => (mark[0] === sign ? [[index, around(at)] as const] : [])));
}

/** A turn that takes a line out and puts it back has not written it. */
function withoutUndoing(edits: Edit[]): Edit[] {
  const earlier = new Map<string, Edit[]>();
  return edits.map((edit) => {
    const key = `${edit.turn} ${edit.path}`;
    const before = earlier.get(key) ?? [];
    earlier.set(key, [...before, edit]);
    if (before.length === 0) return edit;
    const marks = storedMarks(edit.hash);
    const written = marks.flatMap((mark) => (mark[0] === "+" ? `-${mark.slice(1)}` : []));
    const undone = before.filter(({ hash }) => written.some((mark) => hash.includes(mark)));
    const removed = new Set(undone.flatMap(({ hash }) => [...inPlaces(storedMarks(hash), "-").values()]));
    for (const [at, place] of inPlaces(marks, "+")) if (removed.has(place)) marks[at] = `=${marks[at]?.slice(1)}`;
    return { ...edit, hash: marks.join("") };
  });
}

/**
 * The edits of a file under any of its `names`, and under names that git never saw: a file that is gone counts as this
 * one if most of what an edit wrote there stands here.
 */
export async function editsOf(
  ctx: Context,
  find: (text: string) => Edit[],
  names: string[],
  lines: Line[],
  asked = lines,
) {
  const under = (name: string) => find(name).filter(({ path }) => path.endsWith(name.slice(-1)) && isAt(path, name));
  const edits = [...new Set(names)].flatMap(under);
  const known = edits.map(({ hash }) => hash).join("");
  const probes = asked.filter(({ hash }) => !known.includes(`+${hash}`));
  probes.sort((a, b) => bare(b.text).length - bare(a.text).length);
  const here = new Set(lines.map(({ hash }) => hash));
  const others = new Set<string>();
  // The index is full of plus signs, so a search that begins with one takes twice as long.
  const writersOf = (line: Line) => find(line.hash).filter(({ hash }) => hash.includes(`+${line.hash}`));
  for (const { path, hash } of probes.slice(0, PROBES).flatMap(writersOf)) {
    const written = storedMarks(hash).filter((mark) => mark[0] === "+");
    const standing = written.filter((mark) => here.has(mark.slice(1))).length;
    // One line in common makes no rename, unless it is all that there is.
    if (2 * standing > written.length && standing >= Math.min(3, lines.length / 2)) others.add(path);
  }
  for (const path of others) {
    if (names.some((name) => isAt(path, name)) || isElsewhere(path)) continue;
    if ((await ctx.workspace.files.read(path).catch(() => true)) === null) edits.push(...under(path));
  }
  return withoutUndoing(edits);
}

/** For each hunk of a diff, the turns that wrote it. */
export interface HunkAuthors {
  /** In the order of the files and of their hunks. `turns` is empty where no recorded turn made the change. */
  hunks: { path: string; header: string; turns: string[] }[];
  /** Those that the hunks name, oldest first. */
  turns: Turn[];
}

export async function whyChanged(ctx: Context, { files }: Input<"whyChanged">): Promise<HunkAuthors> {
  const chats = await readableChats(ctx);
  const [find, read] = [await editFinder(ctx, chats), turnReader(ctx, chats)];
  const hunks: HunkAuthors["hunks"] = [];
  const turns = new Map<string, Turn>();
  for (const { path, from, patch = "" } of files) {
    const parts = patch.split(/^(@@.*)\n/m).slice(1);
    const [headers, bodies] = [0, 1].map((side) => parts.filter((_, at) => at % 2 === side));
    const rows = (bodies ?? []).flatMap((body, hunk) => body.split("\n").map((row) => ({ row, hunk })));
    const found = (headers ?? []).map((header) => ({ path, header, turns: [] as string[] }));
    for (const sign of ["+", "-"] as const) {
      const side = rows.filter(({ row }) => row[0] === sign || row[0] === " ");
      const lines = linesOf(ctx, side.map(({ row }) => row.slice(1)).join("\n"));
      const authors = attribute(lines, await editsOf(ctx, find, [path, from ?? path], lines), sign);
      for (const [at, edit] of authors.entries()) {
        const { row = "", hunk = 0 } = side[(lines[at]?.number ?? 0) - 1] ?? {};
        const span = edit && row[0] === sign && (await read(edit.chat)).find(({ turn }) => turn.id === edit.turn);
        if (!span || found[hunk]?.turns.includes(span.turn.id)) continue;
        found[hunk]?.turns.push(span.turn.id);
        turns.set(span.turn.id, span.turn);
      }
    }
    hunks.push(...found);
  }
  return { hunks, turns: [...turns.values()].sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at))) };
}

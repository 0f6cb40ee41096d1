import { plural } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import { EDIT_OUTSIDE } from "../../model/happenings.ts";
import { isLook } from "../../work/chats/entries.ts";
import { andMore, ofType, type Piece, type Present, sized } from "./pieces.ts";
import type { Told } from "./read.ts";
import type { Turn } from "./turns.ts";

// Where the work stood at the end of its story: the to-dos, the files, and the last steps.

/** Only the latest branch that was made says where the work is. */
const MADE = /^made branch /;

function todoPiece(entries: Told[]): Piece[] {
  let todos = new Map<string, { text: string; done: boolean }>();
  let at = 0;
  for (const [index, entry] of entries.entries()) {
    if (entry.agent || (entry.type !== "todos" && entry.type !== "todo")) continue;
    at = index;
    if (entry.type === "todos") todos = new Map(entry.todos.map((todo, i) => [`#${i}`, todo]));
    else if (entry.status === "deleted") todos.delete(entry.item);
    else {
      const { text = "", done = false } = todos.get(entry.item) ?? {};
      todos.set(entry.item, { text: entry.text ?? text, done: entry.status ? entry.status === "done" : done });
    }
  }
  const named = [...todos.values()].filter(({ text }) => text);
  const [done, open] = [named.filter((todo) => todo.done), named.filter((todo) => !todo.done)];
  if (named.length === 0) return [];
  const later = ofType(entries.slice(at), "request").length;
  const list = (items: typeof named, max: number) =>
    items
      .slice(0, max / 10)
      .map(({ text }) => oneLine(text, max))
      .join("; ") + andMore(items.length - max / 10);
  const line = (max: number) =>
    `- To do (${done.length} of ${named.length} done${later > 0 ? `, as of ${plural(later, "request")} ago` : ""}): ${list(open, max) || "nothing"}${max > 100 && done.length > 0 ? `. Done: ${list(done, max)}` : ""}`;
  const older = open.length > 0 ? Math.min(later, 8) * 0.5 : 6;
  return [sized(line, [60, 1.4 + older], [100, 4.5 + older], [300, 7 + older])];
}

/** Files under one folder share its name. */
function grouped(files: [path: string, note: string][]): string {
  const folders = new Map<string, string[]>();
  for (const [path, note] of files) {
    const cut = path.lastIndexOf("/") + 1;
    folders.set(path.slice(0, cut), [...(folders.get(path.slice(0, cut)) ?? []), path.slice(cut) + note]);
  }
  const texts = [...folders].map(([folder, names]) =>
    names.length > 2 && folder ? `${folder}{${names.join(", ")}}` : names.map((name) => folder + name).join(", "),
  );
  return oneLine(texts.join(", "));
}

/** A commit resets which files matter, and a file that was put back is not edited. */
function editPieces(turns: Turn[], { changed, uncommitted, removed }: Present): Piece[] {
  const names = new Map<string, string[]>();
  for (const edit of turns.flatMap(({ entries, aside }) => (aside ? [] : ofType(entries, "edit")))) {
    for (const path of edit.paths) {
      const earlier = names.get(path) ?? [];
      names.delete(path);
      names.set(path, [
        ...new Set([
          ...((edit.paths.length === 1 || !earlier.length) && edit.paths[0] === path ? (edit.names ?? []) : []),
          ...earlier,
        ]),
      ]);
    }
  }
  const paths = [...names.keys()].filter((path) => changed?.has(path) ?? true).reverse();
  const piece = (label: string, files: string[], rank: number): Piece[] => {
    const line = (most: number) => {
      const shown = files.slice(0, most).map((path, at): [string, string] => {
        const added = names.get(path)?.slice(0, Math.max(0, Math.min(6, most - 2 * at - 1))) ?? [];
        return [path, removed?.has(path) ? " (deleted)" : added.length > 0 ? ` (+${added.join(" +")})` : ""];
      });
      return `- ${label}: ${grouped(shown)}${andMore(files.length - most)}`;
    };
    return files.length > 0 ? [sized(line, [4, rank], [8, rank + 3], [20, rank + 4.5], [100, rank + 10])] : [];
  };
  if (!uncommitted) return piece("Edited, latest first", paths, 0.7);
  const [open, committed] = [
    paths.filter((path) => uncommitted.has(path)),
    paths.filter((path) => !uncommitted.has(path)),
  ];
  return [
    ...piece(
      changed ? "Edited and committed" : "Edited, and no longer different from HEAD",
      committed,
      open.length > 0 ? 5 : 2,
    ),
    ...piece("Edited and uncommitted, latest first", open, 0.7),
  ];
}

function outsidePiece(entries: Told[]): Piece[] {
  const edits = ofType(entries, "step").filter(({ tool }) => tool === EDIT_OUTSIDE);
  const paths = [...new Set(edits.flatMap(({ about }) => about.split(", ")).reverse())];
  const line = (most: number) =>
    `- Edited outside this worktree, latest first: ${grouped(paths.slice(0, most).map((path) => [path, ""]))}${andMore(paths.length - most)}`;
  const rank = entries.some(({ type }) => type === "edit") ? 4 : 0.7;
  return paths.length > 0 ? [sized(line, [3, rank], [12, rank + 4])] : [];
}

/** What a successor must not do again, and what was left half done. */
function effectPieces(entries: Told[]): Piece[] {
  const effects = ofType(entries, "effect");
  const latest = (kind: string) => [
    ...new Set(effects.flatMap((one) => (one.kind === kind ? one.text : [])).reverse()),
  ];
  const list = (label: string, texts: string[], each: number) => (most: number) =>
    `- ${label}: ${texts
      .slice(0, most)
      .map((text, at) => oneLine(text, at < most / 2 ? 2 * each : each))
      .join("; ")}${andMore(texts.length - most)}`;
  const [commits, outside] = [
    latest("commit").map((text) => text.replace(/^commit /, "")),
    latest("outside").filter((text, at, all) => !MADE.test(text) || at === all.findIndex((one) => MADE.test(one))),
  ];
  const settles = (entry: Told) =>
    (entry.type === "effect" && entry.kind === "commit") ||
    (entry.type === "step" &&
      !entry.exitCode &&
      /\bgit\b.* (?:stash (?:pop|apply)|--abort|--continue)/.test(entry.about));
  const settled = entries.findLastIndex(settles);
  const left = effects
    .filter((one) => one.kind === "unfinished" && entries.indexOf(one) > settled)
    .map(({ text }) => text);
  return [
    ...(commits.length > 0 ? [sized(list("Commits made, latest first", commits, 40), [2, 1.5], [6, 4], [40, 8])] : []),
    ...(outside.length > 0 ? [sized(list("Already done, latest first", outside, 80), [4, 1.1], [10, 4], [40, 8])] : []),
    ...(left.length > 0 ? [sized(list("Left unfinished", left.reverse(), 150), [2, 0.5])] : []),
  ];
}

function stepText(entry: Told, max: number): string {
  if (entry.type === "edit") return `edited ${oneLine(entry.paths.slice(0, 3).join(", "), max)}`;
  if (entry.type !== "step") return "";
  const { tool, about, open, exitCode, result } = entry;
  const what = tool ? `${oneLine(tool, 40)} ${oneLine(about, max)}`.trim() : `\`${oneLine(about, max)}\``;
  const outcome = open
    ? "no result yet"
    : (result ?? (exitCode ? `exit ${exitCode}` : tool || isLook(entry) ? "" : "ended"));
  return outcome ? `${what} → ${oneLine(outcome, max + 40)}` : what;
}

function stepPieces(turns: Turn[], { reader }: Present): Piece[] {
  const last = turns.at(-1);
  const all = turns.flatMap(({ entries, aside }) => (aside ? [] : entries));
  const running = last?.ending === "open" && last.chat.id !== reader ? last.chat.running : undefined;
  const began = running?.about
    ? [{ ...all.at(-1), type: "step", about: running.about, open: true, tool: undefined } as Told]
    : [];
  const own =
    last && last.ending !== "finished" ? last.entries.filter(({ type }) => type === "step" || type === "edit") : [];
  const isOver = (step: Told, at: number) =>
    step.type === "step" &&
    step.open &&
    [...own.slice(at + 1), ...began].some((one) => one.type === "step" && one.about === step.about);
  const steps = [...own.filter((step, at) => !isOver(step, at)), ...began];
  const lastCheck = ofType(all, "step").findLast(({ result }) => result && / (?:passed|failed|unknown)/.test(result));
  const line = (max: number) => {
    const telling = steps.filter((step, at) => !isLook(step) || at >= steps.length - max / 40).slice(-max / 25);
    const texts = telling.map((step) => stepText(step, max)).filter((text, at, texts) => text !== texts[at - 1]);
    return `- Last steps, oldest first: ${texts.join("; ")}`;
  };
  const editsSince = lastCheck ? ofType(all.slice(all.indexOf(lastCheck)), "edit").length : 0;
  const since = editsSince > 0 ? ` (${plural(editsSince, "edit")} ago)` : "";
  // A check that hooks saw is evidence, and stands under "State".
  const unseen = lastCheck?.via && !steps.slice(-3).includes(lastCheck);
  const background = ofType(all, "step").findLast(({ result }) => result === "left running");
  const recent = background && !steps.slice(-3).includes(background) && last?.entries.includes(background);
  return [
    ...(recent ? [sized((max) => `- Earlier: ${stepText(background, max)}`, [160, 4])] : []),
    ...(unseen ? [sized((max) => `- Last check${since}: ${stepText(lastCheck, max)}`, [100, 1.2], [250, 6])] : []),
    ...(steps.length > 0 ? [sized(line, [75, 0.9], [125, 4.2], [250, 8])] : []),
  ];
}

export function inFlightPieces(turns: Turn[], present: Present): Piece[] {
  const entries = turns.flatMap(({ request, entries, aside, chat }) =>
    aside ? [] : [...(request ? [{ ...request, chat }] : []), ...entries],
  );
  return [
    ...todoPiece(entries),
    ...effectPieces(entries),
    ...editPieces(turns, present),
    ...outsidePiece(entries),
    ...stepPieces(turns, present),
  ];
}

import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Input, Turn } from "@agentpack/core";
import { pathHiders } from "@agentpack/core/internal";
import { documentAround, safeJson } from "./document.ts";
import { changeOf } from "./model/change.ts";
import { chatsOf } from "./model/chats.ts";
import { detailOf } from "./model/detail.ts";
import { type OpenPack, packsOf, unless } from "./model/packs.ts";
import { fitted } from "./model/patches.ts";
import { eachEvent, rowOf, taskViewOf } from "./model/task.ts";
import { PRESETS, REPOSITORY, type Snapshot, type TaskView } from "./model/types.ts";

const MAX_DETAILS = 200;
const ITEMS_PER_PART = 500;
const MAX_TURNS = 500;
const MAX_DETAIL_CHARACTERS = 4 << 20;
const MAX_RECORD_CHARACTERS = 200_000;

/** What a reviewer opens first comes first: the checks, stale conclusions, then the timeline from its end. */
function worthOpening({ checks, sources, timeline, records }: TaskView, turns: Turn[]): string[] {
  const stale = sources.filter(({ status }) => status === "changed").slice(0, 20);
  const points = timeline.filter(({ kind }) => kind !== "automatic").reverse();
  const edits = turns.filter(({ files }) => files.length > 0).reverse();
  const all = [...checks, ...stale, ...records.decision.latest, ...points, ...edits, ...timeline.toReversed()];
  return [...new Set(all.map(({ id }) => id))].slice(0, MAX_DETAILS);
}

/** A shell that came into a worktree through a link spells its path that way. */
function linksTo(worktrees: string[], path = process.env.PWD ?? ""): string[] {
  if (dirname(path) === path) return [];
  const leadsThere = existsSync(path) && worktrees.includes(realpathSync.native(path));
  return [...(leadsThere ? [path] : []), ...linksTo(worktrees, dirname(path))];
}

/** Writes a list's items, without its brackets, to `parts`. As bytes they take a fraction of the memory. */
function listInto(parts: Buffer[], encode: (items: unknown[]) => string) {
  const waiting: unknown[] = [];
  let comma = "";
  function end(): void {
    if (waiting.length === 0) return;
    parts.push(Buffer.from(comma + encode(waiting.splice(0)).slice(1, -1)));
    comma = ",";
  }
  return { add: (item: unknown) => waiting.push(item) >= ITEMS_PER_PART && end(), end };
}

/**
 * The current task, or the one closed last, as one page that needs nothing else. A resume's options pick the one shown
 * first. Only `withChats` puts anything that was said in a chat into it. The page comes in parts, each of whole characters.
 */
export async function exportHtml(
  open: OpenPack,
  { withChats, ...resume }: Input<"resume"> & { withChats?: boolean } = {},
): Promise<Buffer[]> {
  const packs = packsOf(async (dir) => {
    const opened = await open(dir);
    return withChats ? opened : { ...opened, pack: opened.pack.with({ withoutChats: true }) };
  });
  const here = await packs.at();
  const id = (await here.pack.reportedTask()).id ?? REPOSITORY;
  const { pack } = await packs.of(id);
  const task = await taskViewOf(packs, id);

  const resumes: Snapshot["resumes"] = {};
  for (const preset of PRESETS) resumes[preset] = await pack.resume({ preset, query: resume.query });
  if (resume.budget) resumes.custom = await pack.resume(resume);
  const preset = resume.budget ? "custom" : (resume.preset ?? "chat");

  const log = await chatsOf(packs, id, MAX_TURNS);
  // The work outside any task must not bring the chats of all tasks along, nor a chat the words of the one before it.
  const turns = log.turns.filter((turn) => (turn.task ?? REPOSITORY) === id);
  const held = (chat?: string) => turns.some((turn) => turn.chat === chat);
  const speakers = log.chats
    .filter((chat) => held(chat.id))
    .map((chat) => (held(chat.from?.id) ? chat : { ...chat, from: null }));
  const chats = { ...log, turns, chats: speakers, titles: {} };

  const details: Snapshot["details"] = {};
  let room = MAX_DETAIL_CHARACTERS;
  const wanted = new Set(worthOpening(task, turns));
  for (const record of wanted) {
    if (room <= 0) break;
    const found = await unless("unknown-id", detailOf(pack, record));
    if (!found) continue;
    const { files = [], ...detail } = found;
    for (const { label, id } of detail.related ?? []) if (label === "Evidence") wanted.add(id);
    details[record] = {
      ...detail,
      files: fitted(files, `agentpack show ${record}`, Math.min(room, MAX_RECORD_CHARACTERS)),
    };
    room -= JSON.stringify(details[record]).length;
  }
  const change = await changeOf(pack, undefined, MAX_DETAIL_CHARACTERS);
  const exportedAt = new Date().toISOString();
  const small: Omit<Snapshot, "task" | "rows"> = { exportedAt, change, chats, details, resumes, preset };
  const { timeline, ...restOfTask } = task;

  // The file leaves the machine.
  const { text: clean, code } = await pathHiders(here, linksTo);
  const json = (value: unknown) => safeJson(value, (text, field) => (field === "patch" ? code : clean)(text));
  const [before, after] = documentAround({
    title: clean(task.title),
    fallback: clean(`As of ${exportedAt}\n\n${resumes[preset]?.markdown ?? ""}`),
  });
  const parts = [
    Buffer.from(`${before}${json(small).slice(0, -1)},"task":${json(restOfTask).slice(0, -1)},"timeline":[`),
  ];
  const [points, rows] = [listInto(parts, json), listInto(parts, json)];
  for (const point of timeline.splice(0)) points.add(point);
  points.end();
  parts.push(Buffer.from(']},"rows":['));
  await eachEvent(pack, id, (event) => event.text && rows.add(rowOf(event)));
  rows.end();
  return [...parts, Buffer.from(`]}${after}`)];
}

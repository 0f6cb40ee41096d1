import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Input, Turn } from "@agentpack/core";
import { pathHiders } from "@agentpack/core/internal";
import { documentOf, safeJson } from "./document.ts";
import { changeOf } from "./model/change.ts";
import { chatsOf } from "./model/chats.ts";
import { detailOf } from "./model/detail.ts";
import { type OpenPack, packsOf, unless } from "./model/packs.ts";
import { fitted } from "./model/patches.ts";
import { eventsOf, rowOf, taskViewOf } from "./model/task.ts";
import { PRESETS, REPOSITORY, type Snapshot, type TaskView } from "./model/types.ts";

const MAX_DETAILS = 200;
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

/**
 * The current task, or the one closed last, as one page that needs nothing else. A resume's options pick the one shown
 * first. Only `withChats` puts anything that was said in a chat into it.
 */
export async function exportHtml(
  open: OpenPack,
  { withChats, ...resume }: Input<"resume"> & { withChats?: boolean } = {},
): Promise<string> {
  const packs = packsOf(async (dir) => {
    const opened = await open(dir);
    return withChats ? opened : { ...opened, pack: opened.pack.with({ withoutChats: true }) };
  });
  const here = await packs.at();
  const id = (await here.pack.report()).task?.id ?? REPOSITORY;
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
  const rows = (await eventsOf(pack, id)).filter(({ text }) => text).map(rowOf);
  const change = await changeOf(pack, undefined, MAX_DETAIL_CHARACTERS);
  const snapshot: Snapshot = {
    exportedAt: new Date().toISOString(),
    task,
    change,
    chats,
    details,
    resumes,
    preset,
    rows,
  };
  // The file leaves the machine.
  const { text: clean, code } = await pathHiders(here, linksTo);
  return documentOf({
    title: clean(task.title),
    data: safeJson(snapshot, (text, field) => (field === "patch" ? code : clean)(text)),
    fallback: clean(`As of ${snapshot.exportedAt}\n\n${resumes[preset]?.markdown ?? ""}`),
  });
}

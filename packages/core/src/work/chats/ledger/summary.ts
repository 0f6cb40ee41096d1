import { oneLine } from "../../../base/text/safe.ts";
import type { Entry } from "../../../model/chat-entries.ts";
import type { TurnEnding } from "../../../model/happenings.ts";
import { isShortAnswer, onlyGoesOn } from "../going-on.ts";

/** What other chats and commands need to know of a chat without reading its ledger. */
export interface ChatSummary {
  id: string;
  client: string;
  worktree: string;
  /** The number of its last entry, and the time of its latest. */
  seq: number;
  at: string;
  /** The time of its earliest entry. */
  began?: string;
  /** How its latest turn ended. It is `cut` when the chat was closed in mid-turn. */
  state: "new" | "working" | "cut" | TurnEnding;
  /** Whether it has anything to tell a successor. */
  tells: boolean;
  /** The tasks that it may be on, the most recent last. */
  on: string[];
  /** Each task that it has been on, with the request that led there. */
  tasks: Record<string, string>;
  /** Its latest request that has a subject of its own. */
  subject: string;
  /** The chat that it goes on from. */
  parent?: string;
  /** Its latest edits, oldest first. */
  edits: { path: string; at: string }[];
  /** It held private text, so it keeps no summary by its client. */
  withheld?: true;
  /** Nothing from up to this time may be stored again, and no entry with one of these hashes. */
  forgotten?: { until: string; hashes: string[] };
  /** It came in a bundle. */
  foreign?: true;

  // The rest is in no ledger, and is lost when the index is rebuilt.
  hookAt?: string;
  importedAt?: string;
  branch?: string | null;
  head?: string | null;
  process?: string;
  /** The command that has begun and not ended. It `calls` Agentpack, or makes git do so. */
  running?: { about: string; at: string; calls: boolean };
}

const EDITS_KEPT = 40;
const MAX_TITLE = 80;
/** A correction is about the request before it. */
const REPLIES = /^(?:no|nope|yes|but|instead|actually)\b/i;

export const emptySummary = (id: string, client: string, worktree: string): ChatSummary => ({
  ...{ id, client, worktree, seq: 0, at: "", state: "new", tells: false },
  ...{ on: [], tasks: {}, subject: "", edits: [] },
});

function stateAfter(entry: Entry, { state }: ChatSummary): ChatSummary["state"] {
  if (entry.type === "ended") return entry.how;
  if (entry.type === "closed") return state === "working" ? "cut" : state;
  return ["request", "edit", "step"].includes(entry.type) && !entry.agent ? "working" : state;
}

/** Takes note of when the chat is at work and on which files. This holds none of its words. */
export function applyActivity(summary: ChatSummary, entry: Entry): void {
  if (entry.type === "edit") {
    const earlier = summary.edits.filter(({ path, at }) => !entry.paths.includes(path) || at > entry.ts);
    const now = entry.paths.filter((path) => !earlier.some((edit) => edit.path === path));
    summary.edits = [...earlier, ...now.map((path) => ({ path, at: entry.ts }))].slice(-EDITS_KEPT);
  }
  if (entry.ts < summary.at) return;
  summary.state = stateAfter(entry, summary);
  // Closing a window that stood open for a week does not make its work new.
  if (!summary.at || !["joined", "continues", "closed", "forgotten"].includes(entry.type)) summary.at = entry.ts;
}

/** Applies one stored entry in place. */
export function applyEntry(summary: ChatSummary, entry: Entry): void {
  summary.seq = Math.max(summary.seq, entry.seq);
  if (entry.ts < (summary.began ?? "~")) summary.began = entry.ts;
  if (entry.via === "bundle") summary.foreign = true;
  applyActivity(summary, entry);
  switch (entry.type) {
    case "joined": {
      const kept = entry.keeps ? summary.on.filter((task) => task !== entry.task) : [];
      summary.on = entry.task ? [...kept, entry.task].slice(-4) : kept;
      if (entry.task) summary.tasks[entry.task] ||= summary.subject;
      return;
    }
    case "continues":
      summary.parent = entry.parent;
      return;
    case "request":
      if (onlyGoesOn(entry.text)) return;
      summary.tells = true;
      if (!summary.subject || !(entry.while || isShortAnswer(entry.text) || REPLIES.test(entry.text)))
        summary.subject = oneLine(entry.text.slice(0, 1000), MAX_TITLE);
      return;
    case "edit":
    case "todos":
    case "todo":
    case "plan":
    case "summary":
      summary.tells = true;
      return;
    case "withheld":
      summary.withheld = true;
      return;
    case "forgotten": {
      const { until = "", hashes = [] } = summary.forgotten ?? {};
      summary.withheld = true;
      summary.forgotten = entry.hash ? { until, hashes: [...hashes, entry.hash] } : { until: entry.ts, hashes };
      return;
    }
  }
}

export function summaryOf(id: string, entries: Entry[]): ChatSummary {
  const last = entries.at(-1);
  const summary = emptySummary(id, last?.client ?? "unknown", last?.worktree ?? ".");
  for (const entry of entries) applyEntry(summary, entry);
  if (entries.some(({ via }) => !via)) summary.hookAt = summary.at;
  return summary;
}

/** The time of the latest sign of life. */
export const lastSeen = ({ at, hookAt = "" }: ChatSummary): string => (hookAt > at ? hookAt : at);

/** The time by which chats are ranked as the latest. */
export const rankedAt = ({ at, importedAt = "" }: ChatSummary): string => (importedAt > at ? importedAt : at);

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HistoryStart } from "@agentpack/core";
import { contentOf } from "./head.ts";
import { git } from "./native.ts";
import { withSquashes } from "./squashes.ts";

export interface Entry {
  id: string;
  seconds: number;
  message: string;
}

/** One move of HEAD that bears on what was committed here. */
export interface Step {
  kind: "commit" | "merge" | "reset";
  /** Null to compare with the commit's own parents. */
  from: string | null;
  to: string;
  /** Of a plain `git commit`, in seconds. */
  committedAt?: number;
  /** The other side of a merge that has only one parent. */
  squashed?: string;
}

const ENTRY = /^([0-9a-f]+) ([0-9a-f]+) [^\t\n]*> (\d+) [+-]\d+(?:\t(.*))?/gm;
const NO_COMMIT = /^0+$/;

/** Pulls, clean merges, checkouts and the replays of a rebase bring nothing that was written here. */
function kindOf(message: string): Step["kind"] | null {
  if (message.startsWith("commit (merge):")) return "merge";
  if (/^(?:commit|cherry-pick|revert|am)\b|^[^:]*\(continue\):/.test(message)) return "commit";
  return message.startsWith("reset:") ? "reset" : null;
}

/** Oldest first. Git is asked, because a reftable repository has no log files. */
export async function reflog(root: string, ref: string): Promise<Entry[]> {
  const output = await git(root, ["log", "-g", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", ref, "--"]);
  const text = Buffer.from(output ?? "", "latin1").toString();
  const entries = [...text.matchAll(/^(\w+) \S*@\{(\d+)\} ?(.*)/gm)];
  return entries.map(([, id = "", seconds, message = ""]) => ({ id, seconds: Number(seconds), message })).reverse();
}

/** The moves of HEAD. Only the log's file tells where each began; git's listing leaves that to the entry before. */
async function movesOfHead(root: string, gitDir: string): Promise<(Entry & { from: string })[]> {
  if (existsSync(join(gitDir, "reftable")))
    return (await reflog(root, "HEAD")).map((entry, at, all) => ({ ...entry, from: all[at - 1]?.id ?? "0" }));
  const lines = [...(contentOf(join(gitDir, "logs", "HEAD")) ?? "").matchAll(ENTRY)];
  return lines.map(([, from = "", id = "", seconds, message = ""]) => ({
    from,
    id,
    seconds: Number(seconds),
    message,
  }));
}

async function readEntries(root: string, gitDir: string) {
  return (await movesOfHead(root, gitDir))
    .map(({ from, id, seconds, message }) => ({
      from: NO_COMMIT.test(from) ? null : from,
      to: id,
      seconds,
      kind: kindOf(message),
      committedAt: message.startsWith("commit:") ? seconds : undefined,
      checkout: /^checkout: moving from (\S+) to (\S+)/.exec(message)?.slice(1),
      renamed: /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)/.exec(message)?.slice(1),
    }))
    .filter((entry) => !NO_COMMIT.test(entry.to));
}

/** What was committed on another branch, between leaving this one and coming back, was other work. */
function withoutExcursions<Move extends { checkout?: string[]; renamed?: string[] }>(
  entries: Move[],
  start: HistoryStart,
): Move[] {
  // The branch's name at the start is found by taking its renames back.
  let branch = entries.reduceRight((name, { renamed = [] }) => (renamed[1] === name ? renamed[0] : name), start.branch);
  const kept: Move[] = [];
  let left: number | undefined;
  for (const entry of entries) {
    const [from, to] = entry.checkout ?? [];
    if (entry.renamed && entry.renamed[0] === branch) branch = entry.renamed[1];
    if (branch && from === branch) left = kept.length;
    if (branch && to === branch && left !== undefined) kept.length = left;
    else kept.push(entry);
  }
  return start.left ? kept.slice(0, left) : kept;
}

/** This worktree's steps since `start`, oldest first. `whole` is false if HEAD also moved without a log entry. */
export async function stepsSince(
  root: string,
  gitDir: string,
  start: HistoryStart,
  head: string | null,
): Promise<{ steps: Step[]; whole: boolean }> {
  const entries = await readEntries(root, gitDir);
  const leavesStart = ({ from }: { from: string | null }) => (start.head ? from?.startsWith(start.head) : !from);
  const seconds = Math.floor(Date.parse(start.ts) / 1000);
  let first = entries.findIndex((entry) => entry.seconds >= seconds && leavesStart(entry));
  // The log's times follow GIT_COMMITTER_DATE, and clocks get set back.
  if (first < 0) first = entries.findLastIndex(leavesStart);
  if (first < 0) return { steps: [], whole: false };
  const since = entries.slice(first);
  const linked = since.every(({ from }, at) => at === 0 || from === null || from === since[at - 1]?.to);
  const moves = withoutExcursions(since, start);
  const logged = moves.flatMap(({ kind, from, to, committedAt }) =>
    kind && from !== to ? [{ kind, from, to, committedAt }] : [],
  );
  const left = entries.flatMap(({ checkout, from }) => (checkout && from) || []);
  const steps = await withSquashes(root, logged, new Set(moves.map(({ to }) => to)), left);
  return { steps, whole: linked && since.at(-1)?.to === head };
}

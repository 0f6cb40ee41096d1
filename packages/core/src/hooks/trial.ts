import { listSome } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import { ledgerPath } from "../ledger/history.ts";
import { readOutline } from "../ledger/outline.ts";
import { write } from "../ledger/write.ts";
import type { EventOf, LedgerEvent } from "../model/events/all.ts";
import { turnedRed } from "../resume/story/red.ts";
import { readEntries } from "../work/chats/ledger/read.ts";
import { snapshotOptions } from "../work/checkpoints/capture.ts";
import { attemptUndone } from "../work/dead-ends/attempt.ts";
import { attemptsBack } from "../work/dead-ends/repeated.ts";
import { evidenceIn } from "../work/evidence/records.ts";
import type { Observation } from "../work/runs/observe.ts";
import type { Chat } from "./chat.ts";

// Edits with which a check failed, and that are then undone, are a dead end that nobody had to record.

/** A lint error is a slip, and says nothing about the approach. */
const TRIES = ["test", "typecheck", "build"];

/** An attempt that is back in the files and passes was no dead end. */
async function acquit({ ctx, ledger }: Chat, { family }: EventOf<"evidence">): Promise<void> {
  const seen = (await readOutline(ctx, ledger)).attempts.filter(({ failed }) => failed === family);
  for (const { id: target } of await attemptsBack(ctx, seen)) {
    const draft = { type: "retract" as const, target, reason: `Its lines are back, and the ${family} passed.` };
    await write(ctx, { name: "retract", ledger, key: `back:${target}` }, (writer) =>
      writer.add(ledger, draft, writer.id),
    );
  }
}

/** Begins or ends a trial by a line's checks. Says what has changed, where one of them has turned red. */
export async function noteResults(chat: Chat, events: LedgerEvent[], look: Observation): Promise<string> {
  const { ctx, ledger } = chat;
  const { snapshot } = look;
  const runs = evidenceIn(events).filter(({ aside }) => !aside);
  const failure = runs.find(({ outcome, family = "" }) => outcome === "failed" && TRIES.includes(family));
  const passes = runs.filter(({ outcome, check }) => outcome === "passed" && !check?.filtered);
  const { head } = await ctx.workspace.repository.head();
  await chat.update(({ memory }) => {
    if (passes.some(({ family }) => family === memory.trial?.family)) memory.trial = undefined;
    if (!snapshot) return;
    if (failure && memory.trial?.snapshot !== snapshot) {
      const summary = failure.summary ? `: ${oneLine(failure.summary, 300)}` : "";
      const reason = `\`${oneLine(failure.command ?? "", 100)}\` failed with it${summary}`;
      const earlier = memory.snapshots.filter((id) => id !== snapshot);
      memory.trial = { at: failure.ts, family: failure.family ?? "test", reason, snapshot, head, earlier, undone: [] };
    } else if (!failure && passes.some(({ family }) => family === "test")) memory.snapshots = [snapshot];
  });
  for (const pass of passes) await acquit(chat, pass);

  const red = runs.find(({ outcome }) => outcome === "failed");
  if (!red) return "";
  const all = evidenceIn((await readOutline(ctx, ledger)).events);
  const steps = await readEntries(ctx, chat.summary.id);
  const turned = await turnedRed(red, all, () => ctx.workspace.files.scan(), steps);
  const failed = (entry: (typeof steps)[number]) =>
    entry.type === "step" && entry.result?.includes(`${red.family} failed`);
  // Said once: the later failures of a check that stays red are no news.
  const first = turned && steps.filter((entry) => entry.ts > turned.green.ts && failed(entry)).length <= 1;
  return first ? ctx.redact(`Agentpack: ${turned.text}`) : "";
}

/** The files that differed when the check failed, and that in `snapshot` are again as they were before. */
async function putBack({ ctx, summary, memory }: Chat, snapshot: string): Promise<string[]> {
  const { trial } = memory;
  if (!trial || trial.snapshot === snapshot || (await ctx.workspace.repository.head()).head !== trial.head) return [];
  const options = await snapshotOptions(ctx);
  async function differing(from: string, paths: string[]): Promise<string[] | null> {
    const only = (path: string) => paths.includes(path);
    const diffs = await ctx.workspace.snapshots.diff(from, snapshot, { ...options, only }).catch(() => null);
    return diffs?.flatMap(({ path, from, ignored }) => (ignored ? [] : from ? [from, path] : path)) ?? null;
  }
  const own = summary.edits.map(({ path }) => path).filter((path) => !trial.undone.includes(path));
  const changed = (await differing(trial.snapshot, own)) ?? [];
  let unlike = changed;
  for (const earlier of trial.earlier) if (unlike.length > 0) unlike = (await differing(earlier, unlike)) ?? unlike;
  return changed.filter((path) => !unlike.includes(path));
}

export async function noteUndone(chat: Chat, snapshot: string): Promise<void> {
  const { ctx, ledger } = chat;
  const { trial } = chat.memory;
  const back = await putBack(chat, snapshot);
  if (!trial || back.length === 0) return;
  for (const id of new Set([ledger, null])) {
    const { attempts } = await readOutline(ctx, id);
    // Someone has recorded this attempt in their own words.
    if (attempts.some(({ ts, failed }) => !failed && ts >= trial.at)) return;
  }
  const undone = [...trial.undone, ...back];
  const attempt = await attemptUndone(ctx, snapshot, trial.snapshot, undone);
  if (!attempt) return;
  const { patch: diff, added, gist } = attempt;
  const text = `Tried and undone in ${listSome(undone, 3)}${gist ? `: ${gist}` : ""}`;
  const operation = { name: "dead-end", ledger, key: `undone:${trial.snapshot}:${undone.length}` };
  const { id: record } = await write(ctx, operation, async (writer) => {
    if (trial.record) await writer.add(ledger, { type: "retract", target: trial.record, reason: "More was undone." });
    const patch = ledgerPath(ledger, `evidence/${writer.id}.patch`);
    writer.file(patch, diff);
    const seen = {
      reason: trial.reason,
      files: undone,
      failed: trial.family,
      added: added.length > 0 ? added : undefined,
    };
    return writer.add(ledger, { type: "dead-end", text, patch, ...seen }, writer.id);
  });
  await chat.update(({ memory }) => {
    if (memory.trial?.snapshot === trial.snapshot) Object.assign(memory.trial, { undone, record });
  });
}

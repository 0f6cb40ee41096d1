import { claimsInText } from "@agentpack/checks/prose";
import { AgentpackError } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import type { Input } from "../model/inputs/all.ts";
import { readMemory } from "../work/chats/ledger/memory.ts";
import { chatId, isHere, ownChatId, readIndex } from "../work/chats/ledger/read.ts";
import { writeChat } from "../work/chats/ledger/write.ts";
import { checksIn, readableChats, readTurns, type Span } from "../work/chats/turns.ts";
import { isDocumentation } from "../work/evidence/freshness.ts";
import { beginAutomatic } from "../work/lifecycle/automatic.ts";
import { type Why, why } from "../work/past/why.ts";
import { catchUp } from "../work/runs/catch-up.ts";
import { pathsOf } from "../work/tasks/changes.ts";
import { noteEdited } from "../work/tasks/edited.ts";
import { loadTask } from "../work/tasks/select.ts";
import { importChat, refuseUnusable } from "./import.ts";

/** What a transcript added. */
export interface ImportedHistory {
  /** `empty`: it shows no turn, so it is empty or its format has changed. */
  outcome: "added" | "unchanged" | "empty";
  turns: number;
  files: string[];
  /** Closing messages that say that tests pass, where the chat shows no run to support that. */
  unsupported: { turn: string; at: string; quote: string; reason: string }[];
  /** Lines that are huge, torn or unknown. */
  skippedLines: number;
}

const FILES_ASKED = 20;
const ASKS_CI = /\b(?:gh|glab) +(?:pr checks|run|ci)\b|statusCheckRollup/;

/** A run whose result is unknown gets the benefit of the doubt, and so do a subagent's report and a look at CI. */
function unsupportedIn(spans: Span[], since: string): ImportedHistory["unsupported"] {
  let reason = "no test run is in the chat";
  return spans.flatMap(({ turn: { id, at, endedAt, account, ending }, entries }) => {
    for (const entry of entries) {
      const outcome = checksIn(entry).findLast(({ family }) => family === "test")?.outcome;
      if (outcome) reason = outcome === "failed" ? "the last run had failed" : "";
      if (entry.type === "subagent" || (entry.type === "step" && ASKS_CI.test(entry.about))) reason = "";
      if (entry.type === "edit" && !entry.paths.every(isDocumentation)) reason ||= "code changed after the last run";
    }
    const claims = reason && account && ending === "finished" && endedAt >= since ? claimsInText(account) : [];
    const claim = claims.find(
      ({ family, outcome, quote }) => family === "test" && outcome === "passed" && /test|pass/i.test(quote),
    );
    return claim ? { turn: id, at, quote: claim.quote, reason } : [];
  });
}

export async function importHistory(ctx: Context, { file, parent }: Input<"importHistory">): Promise<ImportedHistory> {
  refuseUnusable(ctx, { file });
  const id = ownChatId(ctx);
  const known = (await readIndex(ctx)).find((chat) => chat.id === id);
  const nothing = { turns: 0, files: [], unsupported: [], skippedLines: 0 };
  // Hooks that follow no transcript tell the chat whole, or it is a program's, whose prompts are no requests.
  if (known?.hookAt && !(await readMemory(ctx, id)).transcript) return { ...nothing, outcome: "unchanged" };
  // A fork must know its parent first, or it would bring back what that has forgotten.
  if (parent && !known) await writeChat(ctx, id, ({ summary }) => Object.assign(summary, { parent: chatId(parent) }));
  const read = await catchUp(ctx, { id, client: ctx.client ?? "unknown" }, { file });
  const drafts = read?.added.map(({ draft }) => draft) ?? [];
  if (parent && !known && drafts[0])
    await writeChat(ctx, id, ({ add }) =>
      add({ type: "continues", parent: chatId(parent), via: "transcript", ts: drafts[0]?.ts }),
    );
  const chats = await readableChats(ctx);
  const chat = chats.get(id);
  const skippedLines = read?.skipped.lines ?? 0;
  if (!chat || drafts.length === 0)
    return { ...nothing, skippedLines, outcome: known?.seq || drafts[0] ? "unchanged" : "empty" };
  const { spans } = await readTurns(ctx, chat, chats);
  const since = known?.seq ? (drafts[0]?.ts ?? "") : "";
  const turns = spans.map(({ turn }) => turn).filter(({ endedAt }) => endedAt >= since);
  const files = [...new Set(turns.flatMap((turn) => turn.files))];
  return { outcome: "added", turns: turns.length, files, unsupported: unsupportedIn(spans, since), skippedLines };
}

const unlessRefused = (error: unknown): null => {
  if (error instanceof AgentpackError) return null;
  throw error;
};

export async function takeUpHistory(base: Context): Promise<{ task: string | null }> {
  const chats = await readableChats(base);
  const chat = [...chats.values()].findLast((one) => one.tells && isHere(base, one));
  if (!chat || chat.hookAt || Object.keys(chat.tasks).length > 0) return { task: null };
  const ctx = { ...base, client: chat.client, chat: chat.id, task: undefined };
  const edited = new Set((await readTurns(ctx, chat, chats)).spans.flatMap(({ turn }) => turn.files));
  const paths = pathsOf((await ctx.workspace.repository.state()).changes ?? []).filter((path) => edited.has(path));
  // Someone may have changed the same file long after the chat's own work was committed.
  let left = false;
  for (const path of paths.slice(0, FILES_ASKED)) {
    const told: Why | null = left
      ? null
      : await why(ctx, { file: `${ctx.workspace.root}/${path}` }).catch(unlessRefused);
    const own = told?.turns.filter((turn) => turn.chat === chat.id).map(({ id }) => id);
    left ||= Boolean(told?.lines.some(({ turn, commit }) => turn && !commit && own?.includes(turn)));
  }
  if (!left) return { task: null };
  const task = await beginAutomatic(ctx, chat, undefined, paths);
  await noteEdited(ctx, await loadTask(ctx, task), paths);
  await writeChat(ctx, chat.id, ({ add }) => add({ type: "joined", task, via: "transcript" }));
  // Its checks are that task's evidence, where the transcript is still there to read.
  const file = (await readMemory(ctx, chat.id)).transcript?.file;
  if (file) await importChat(ctx, { file }).catch(unlessRefused);
  return { task };
}

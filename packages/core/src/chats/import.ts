import type { Context } from "../context.ts";
import type { Input } from "../inputs.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { selectLedger } from "../passport/select.ts";
import { captureCall, isCheck, noteChecks } from "./capture.ts";
import type { ImportedChat } from "./methods.ts";
import {
  addLast,
  brief,
  MAX_EDITED,
  MAX_MESSAGE,
  noteRequests,
  noteTodos,
  ownTrail,
  readTrails,
  updateTrail,
} from "./trail.ts";

const leaves = (path: string): boolean => /^[\\/]|^[A-Za-z]:|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path);

export async function importChat(ctx: Context, input: Input<"importChat">): Promise<ImportedChat> {
  // Where hooks have seen this chat, its calls are in that task's ledger, and must be recognised there.
  const known = ownTrail(ctx, await readTrails(ctx)).task;
  const ledger = ctx.task === undefined && known ? known : await selectLedger(ctx);
  const captured: { events: LedgerEvent[]; at: string }[] = [];
  for (const { dir, at, ...ended } of input.commands) {
    const there = { ...ctx, workspace: { ...ctx.workspace, dir } };
    const events =
      !leaves(dir) && isCheck(there, ended.command) && (await captureCall(there, ledger, ended, "transcript"));
    if (events) captured.push({ events, at });
  }

  return updateTrail(ctx, (trail) => {
    const before = JSON.stringify(trail);
    const seen = new Set(trail.requests.map(({ text }) => text));
    const newest = trail.requests.at(-1)?.at ?? "";
    const requests = input.requests.filter(
      ({ text, at }) => at > newest || (at === newest && !seen.has(brief(ctx, text, 400)) && seen.size < 4) || !newest,
    );
    const edited = input.edited.filter((path) => !leaves(path)).slice(-MAX_EDITED);
    const files = edited.filter((path) => !trail.edited.includes(path));
    noteRequests(ctx, trail, requests);
    trail.edited = addLast(trail.edited, files, MAX_EDITED);
    for (const { events, at } of captured) noteChecks(ctx, trail, events, at);
    if (input.todos) noteTodos(ctx, trail, input.todos);
    if (input.message) trail.message = brief(ctx, input.message, MAX_MESSAGE);
    trail.task = ledger;
    const changed = JSON.stringify(trail) !== before;
    // The user imports the chat that they mean to go on with, so it becomes the latest.
    if (changed) trail.at = ctx.now().toISOString();
    const checks = captured.reduce((sum, { events }) => sum + events.length, 0);
    return { added: { requests: requests.length, files: files.length, checks }, changed };
  });
}

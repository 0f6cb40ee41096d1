import { AgentpackError } from "../base/error.ts";
import { oneLine } from "../base/text/safe.ts";
import type { Context } from "../ledger/context.ts";
import type { Input } from "../model/inputs/all.ts";
import type { TranscriptPage } from "../model/ports/chats.ts";
import { ownChatId, readIndex } from "../work/chats/ledger/read.ts";
import { hashOf, writeChat } from "../work/chats/ledger/write.ts";
import { captureCall, isCheck } from "../work/runs/capture.ts";
import { type CaughtUp, catchUp, type Heard, hear, takeIn } from "../work/runs/catch-up.ts";
import { namedLedger } from "../work/tasks/select.ts";

/** What importing a transcript added. */
export interface ImportedChat {
  /** How many were new. */
  added: { requests: number; files: number; checks: number };
  /** False if the pack already had all of it. */
  changed: boolean;
  /** When the chat was last active, if that is known. */
  at: string | null;
  skipped: TranscriptPage["skipped"];
}

export function refuseUnusable(ctx: Context, { file, happenings }: Input<"importChat">): void {
  if (!ctx.config.chats.record) {
    const hint = "Turn it on with `agentpack config set chats.record true`.";
    throw new AgentpackError("invalid-config", "Chats are not kept here, because chats.record is false.", hint);
  }
  if ((file === undefined) === (happenings === undefined))
    throw new AgentpackError("invalid-input", "A chat is imported from one source.", "Give `file` or `happenings`.");
  if (file !== undefined && !ctx.clients)
    throw new AgentpackError(
      "unsupported",
      "This pack cannot read transcripts.",
      "Give it `clients`, or `happenings`.",
    );
}

export async function importChat(ctx: Context, input: Input<"importChat">): Promise<ImportedChat> {
  refuseUnusable(ctx, input);
  const id = ownChatId(ctx);
  const known = (await readIndex(ctx)).find((chat) => chat.id === id);
  // Where hooks have seen this chat, its calls are in that task's ledger, and must be recognised there.
  const ledger = (ctx.task === undefined && known?.on.at(-1)) || (await namedLedger(ctx));
  const earlier = [null, ...Object.keys(known?.tasks ?? {})];
  let checks = 0;

  async function captureChecks(heard: Heard[]): Promise<void> {
    for (const { draft, past } of heard) {
      const { happening, dir, at = "" } = past;
      if (draft.type !== "step" || happening.type !== "after-command" || dir === undefined) continue;
      const there = { ...ctx, workspace: { ...ctx.workspace, dir } };
      if (!isCheck(there, happening.command)) continue;
      // Hooks have recorded it, and without an id it cannot be recognised.
      if (!happening.call && known?.hookAt && ctx.client === "copilot") continue;
      const call = happening.call ?? `${id}:${at}:${hashOf(draft)}`;
      checks +=
        (await captureCall(there, ledger, { ...happening, call }, "transcript", undefined, earlier))?.length ?? 0;
    }
  }

  async function fromHappenings(heard: Heard[]): Promise<CaughtUp> {
    const added = await writeChat(ctx, id, (writer) => takeIn(ctx, writer, heard, true));
    await captureChecks(heard);
    return { added, skipped: { lines: 0, files: 0, commands: 0 } };
  }

  const client = ctx.client ?? "unknown";
  const read = input.happenings
    ? await fromHappenings(hear(ctx, input.happenings))
    : await catchUp(ctx, { id, client }, { file: input.file, anew: true, onPage: captureChecks });
  if (!read) {
    const message = `${oneLine(input.file ?? "", 200)} is missing, or is no transcript of ${oneLine(client, 40)}.`;
    throw new AgentpackError("invalid-input", message, "Check the path and the client.");
  }
  const drafts = read.added.map(({ draft }) => draft);
  const at = await writeChat(ctx, id, ({ summary, add }) => {
    if (ledger && summary.on.at(-1) !== ledger) add({ type: "joined", task: ledger, via: "transcript" });
    // The user imports the chat that they mean to go on with, so it becomes the latest.
    if (drafts.length > 0) summary.importedAt = ctx.now().toISOString();
    return summary.at || null;
  });
  const files = new Set(drafts.flatMap((draft) => (draft.type === "edit" ? draft.paths : [])));
  const added = { requests: drafts.filter(({ type }) => type === "request").length, files: files.size, checks };
  return { added, changed: drafts.length + checks > 0, at, skipped: read.skipped };
}

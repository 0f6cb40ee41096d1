import { automaticCheckpoint } from "../checkpoints/automatic.ts";
import { binding, type Observation, observeAfter, observeBefore } from "../evidence/observe.ts";
import { checksum } from "../ledger/stamp.ts";
import { captureCall, type EndedCommand, isCheck, noteChecks } from "./capture.ts";
import type { Chat } from "./chat.ts";
import { brief, type Trail } from "./trail.ts";

/** After a command that is no check, the tree is walked only where that has been this quick. */
const CHEAP_WALK_MS = 150;
const BEGUN_KEPT = 16;

/** Walks the whole tree, and remembers how long that takes here. */
export async function saveTree(chat: Chat, summary: string): Promise<void> {
  const { ctx, ledger } = chat;
  const began = ctx.now().getTime();
  await chat.inTime(automaticCheckpoint(ctx, ledger, `${ctx.client} hook`, summary), "a checkpoint of the whole tree");
  await chat.update((trail) => Object.assign(trail, { walkMs: ctx.now().getTime() - began }));
}

export async function beforeCommand(chat: Chat, { call, command }: { call?: string; command: string }): Promise<void> {
  const { ctx, ledger } = chat;
  if (!isCheck(ctx, command)) return;
  const before = await chat.inTime(
    observeBefore(ctx, ledger, command),
    `the fingerprint before ${brief(ctx, command, 60)}`,
  );
  await chat.update((trail) => {
    const begun = {
      call,
      hash: checksum(command),
      at: trail.at,
      fingerprint: before?.scan.fingerprint,
      checkpoint: before?.checkpoint,
    };
    trail.begun = [...trail.begun, begun].slice(-BEGUN_KEPT);
  });
}

/** All that is left of a scan in another process is its id. */
function recalled({ fingerprint, checkpoint }: Trail["begun"][number]): Observation | null {
  if (!fingerprint) return null;
  return { scan: { fingerprint, changedSince: async () => null, save: async () => true, files: () => [] }, checkpoint };
}

export async function afterCommand(chat: Chat, ended: EndedCommand): Promise<void> {
  const { ctx, ledger, trail } = chat;
  const { command } = ended;
  if (!isCheck(ctx, command)) {
    if ((trail.walkMs ?? 0) <= CHEAP_WALK_MS) await saveTree(chat, `After ${brief(ctx, command, 120)}`);
    return;
  }
  const hash = checksum(command);
  const begun = trail.begun.findLast((one) => one.hash === hash && one.call === ended.call);
  const before = begun && !ended.background ? recalled(begun) : null;
  const after =
    before &&
    (await chat.inTime(observeAfter(ctx, ledger, command, before), `the fingerprint after ${brief(ctx, command, 60)}`));
  const call = ended.call ?? `${trail.id}:${begun?.at ?? ctx.now().toISOString()}:${hash}`;
  const events = await captureCall(ctx, ledger, { ...ended, call }, "hook", await binding(before, after));
  if (events) await chat.update((own) => noteChecks(ctx, own, events, own.at));
}

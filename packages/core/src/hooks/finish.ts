import type { Begun } from "../work/chats/ledger/memory.ts";
import { bindLate } from "../work/runs/capture.ts";
import { kept, type Observation, recalled } from "../work/runs/observe.ts";
import type { Advice } from "./advice.ts";
import type { Chat } from "./chat.ts";
import { saveTree, takeLook } from "./tree.ts";

// A late look stands for an earlier moment only where the file system shows that nothing was touched in between.

async function settleCheck(chat: Chat, look: Observation, begun: Begun): Promise<void> {
  const { unbound } = begun;
  const standsFor = async (ts: string) => (await look.scan.unchangedSince?.(ts)) === true;
  const before = recalled(begun) ?? ((await standsFor(begun.at)) ? look : null);
  if (before && unbound && (before.scan.fingerprint === look.scan.fingerprint || (await standsFor(unbound.at))))
    await bindLate(chat.ctx, unbound, { before, after: look });
  await chat.update(({ memory }) => {
    // A check whose start can no longer be known is dropped, so that no later look asks again.
    memory.begun = memory.begun.flatMap((one) => {
      if (one.at !== begun.at || one.hash !== begun.hash) return one;
      return before && !unbound ? { ...one, ...kept(before) } : [];
    });
  });
}

/** Takes the look at the whole tree that hooks had no time for, and binds their checks to it where that is certain. */
export async function finish(chat: Chat): Promise<Advice> {
  const owed = await chat.update(({ memory }) => memory.owed && Object.assign(memory.owed, { underWay: true }));
  if (!owed) return {};
  // Only for a check that was known before the walk does the look come after it.
  const checks = chat.memory.begun.filter(({ fingerprint, unbound }) => !fingerprint || unbound);
  try {
    const began = chat.ctx.now();
    const look = await saveTree(chat, owed.summary);
    const walkMs = chat.ctx.now().getTime() - began.getTime();
    if (!look) return {};
    for (const begun of checks) await settleCheck(chat, look, begun);
    const turnAt = await chat.update(({ memory }) => memory.turnAt);
    const turn = !turnAt && owed.turnAt ? { from: owed.turnAt, to: owed.at } : undefined;
    const occasion = { turn, ts: turn && owed.ts, began: began.toISOString(), check: checks.length > 0 };
    await takeLook(chat, look, occasion, walkMs);
    return {};
  } finally {
    await chat.update(({ memory }) => {
      if (memory.owed?.underWay) memory.owed = undefined;
    });
  }
}

import { judge } from "../claims/audit.ts";
import { claimsInText } from "../claims/prose/read.ts";
import { describeClaim } from "../claims/verdict.ts";
import { checksum } from "../ledger/stamp.ts";
import { write } from "../ledger/write.ts";
import type { Chat } from "./chat.ts";
import { saveTree } from "./commands.ts";
import type { Advice } from "./methods.ts";
import { brief, MAX_MESSAGE } from "./trail.ts";

/** Records the message's claims that the evidence speaks against, so that the next resume does too. */
async function falseClaims({ ctx, ledger }: Chat, message: string) {
  const spoken = claimsInText(ctx.redact(message));
  const judged = spoken.length > 0 ? await judge(ctx, ledger, spoken) : [];
  const found = judged.filter(({ verdict }) => verdict === "contradicted" || verdict === "stale");
  for (const { family, outcome, quote, evidence } of found) {
    if (!outcome) continue;
    const operation = { name: `claim-${family}`, ledger, key: `stop:${ctx.chat}:${evidence}:${checksum(message)}` };
    await write(ctx, operation, (writer) =>
      writer.add(ledger, { type: "claim", family, outcome, note: quote }, writer.id),
    );
  }
  return found;
}

export async function onStop(chat: Chat, { message, again }: { message?: string; again?: boolean }): Promise<Advice> {
  const { ctx, away } = chat;
  if (message?.trim())
    await chat.update((trail) => Object.assign(trail, { message: brief(ctx, message, MAX_MESSAGE) }));
  const found =
    message && !away ? await chat.inTime(falseClaims(chat, message), "the audit of the last message") : null;
  const blocking = ctx.config.gateMode === "block" && !again ? (found ?? []).filter(({ docsOnly }) => !docsOnly) : [];
  const first =
    blocking.length > 0 &&
    (await chat.update((trail) => {
      const already = trail.sentBack;
      trail.sentBack = true;
      return !already;
    }));
  await saveTree(chat, "At the end of a turn");
  if (!first) return {};
  return {
    sendBack: [
      "Agentpack: the evidence does not bear out your message.",
      ...blocking.map(describeClaim),
      "Run the check again, or say how things stand.",
    ].join("\n"),
  };
}

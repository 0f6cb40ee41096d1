import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { presentChecks, seenLive } from "../../model/checks.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { evidenceIn, judgeEvidence } from "../evidence/records.ts";
import type { Recorded } from "../records/write.ts";
import { workChanges } from "../tasks/changes.ts";
import { selectLedger, writeRecord } from "../tasks/select.ts";
import { type Claim, holds, type JudgedClaim, judgeClaims, standingClaims } from "./verdict.ts";

export interface ClaimAudit {
  /** Every verdict is `supported` or `acknowledged`; under `strict`, on evidence that was seen live. */
  ok: boolean;
  /** Not `ok`, for a better reason than that documentation changed. */
  blocking: boolean;
  /** Zero means that nothing was claimed, which is not the same as that all is well. */
  claimsDetected: number;
  claims: JudgedClaim[];
}

export async function judge(ctx: Context, ledger: LedgerId, given?: Claim[]): Promise<JudgedClaim[]> {
  const { events } = await readOutline(ctx, ledger);
  const checks = await judgeEvidence(ctx, presentChecks(evidenceIn(events)));
  return judgeClaims(given ?? standingClaims(events), { checks, changes: () => workChanges(ctx, ledger, events) });
}

export async function claim(
  ctx: Context,
  { key, ...fields }: Input<"claim">,
): Promise<Recorded & { claim: JudgedClaim | null }> {
  const ledger = await selectLedger(ctx);
  const event = await writeRecord(ctx, { name: `claim-${fields.family}`, ledger, key }, () => ({
    type: "claim",
    ...fields,
  }));
  const judged = await judge(ctx, ledger, standingClaims([event]));
  return { event, claim: judged.find(({ id }) => id === event.id) ?? null };
}

export async function listClaims(ctx: Context): Promise<{ claims: JudgedClaim[] }> {
  return { claims: (await judge(ctx, await selectLedger(ctx))).filter(({ outcome }) => outcome) };
}

export async function auditClaims(ctx: Context, { text, strict }: Input<"auditClaims">): Promise<ClaimAudit> {
  const spoken =
    text === undefined ? undefined : (await import("@agentpack/checks/prose")).claimsInText(ctx.redact(text));
  const claims = await judge(ctx, await selectLedger(ctx), spoken);
  const failing = claims.filter(
    (claim) => !holds(claim) || (strict && !seenLive({ origin: claim.origin ?? undefined })),
  );
  return {
    ok: failing.length === 0,
    blocking: failing.some(({ docsOnly }) => !docsOnly),
    claimsDetected: claims.filter(({ outcome }) => outcome).length,
    claims,
  };
}

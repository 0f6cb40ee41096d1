import type { Finding } from "../base/error.ts";
import { oneLine } from "../base/text/safe.ts";
import type { Context } from "../ledger/context.ts";
import type { LedgerEvent } from "../model/events/all.ts";
import { boardOf } from "../model/folds/plan.ts";
import type { Passport } from "../model/passport.ts";
import { type PlanStep, progressOf } from "../model/plan.ts";
import type { Scan } from "../model/ports/workspace.ts";
import { SHORT } from "./items.ts";
import type { Item } from "./packer.ts";
import { quote } from "./quote.ts";

/** A plan's open steps, the most pressing first, under a heading without its `#` marks. */
export async function planInResume(
  ctx: Context,
  passport: Passport,
  events: LedgerEvent[],
  scan?: Promise<Scan>,
): Promise<{ items: Item[]; heading: string; findings: Finding[] }> {
  const board = boardOf(events);
  if (!board) return { items: [], heading: "Plan", findings: [] };
  const { stalePlan } = await import("../work/plans/staleness.ts");
  const findings = await stalePlan(ctx, board, passport.objective, scan);
  const rank = ({ status, role }: PlanStep) => (status === "pending" ? 2 : 0) + (role === ctx.role ? 0 : 1);
  const items = board.steps
    .map((step, i) => ({ ...step, number: i + 1 }))
    .filter(({ status }) => status !== "completed")
    .sort((a, b) => rank(a) - rank(b))
    .map(({ number, text, status, role }) => {
      const start = `- Step ${number} (${status}${role ? `, ${role}` : ""}):`;
      return { full: `${start} ${quote(text)}`, short: `${start} ${oneLine(text, SHORT)}` };
    });
  return { items, heading: `Plan (${progressOf(board.steps)}${findings.length > 0 ? ", stale" : ""})`, findings };
}

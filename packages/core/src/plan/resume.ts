import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import type { Passport } from "../passport/schema.ts";
import type { Scan } from "../ports/workspace.ts";
import type { Item } from "../resume/packer.ts";
import { quote } from "../resume/quote.ts";
import { oneLine } from "../text/safe.ts";
import { boardOf } from "./fold.ts";
import { type PlanStep, progressOf } from "./plan.ts";

const SHORT = 90;

/** A plan's open steps, the most pressing first, under a heading without its `#` marks. */
export async function planInResume(
  ctx: Context,
  passport: Passport,
  events: LedgerEvent[],
  scan?: Promise<Scan>,
): Promise<{ items: Item[]; heading: string; findings: Finding[] }> {
  const board = boardOf(events);
  if (!board) return { items: [], heading: "Plan", findings: [] };
  const { stalePlan } = await import("./staleness.ts");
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

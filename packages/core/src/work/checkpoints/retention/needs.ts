import type { Finding } from "../../../base/error.ts";
import type { Context } from "../../../ledger/context.ts";
import { damageFindings, readHistory } from "../../../ledger/history.ts";
import type { LedgerEvent } from "../../../model/events/all.ts";
import { freshnessJudge } from "../../evidence/freshness.ts";
import { type Retention, retentionOf } from "./retention.ts";
import { storageOf } from "./store.ts";

export interface Needs extends Retention {
  /** Why the ledgers may need more than they are seen to. */
  doubts: Finding[];
}

async function readLedgers(ctx: Context): Promise<{ ledgers: LedgerEvent[][]; doubts: Finding[] }> {
  const ledgers: LedgerEvent[][] = [];
  const doubts: Finding[] = [];
  for (const ledger of [null, ...(await ctx.store.tasks())]) {
    const history = await readHistory(ctx, ledger).catch(() => null);
    if (history && (history.events.length > 0 || history.damaged.length > 0 || !ledger)) {
      ledgers.push(history.events);
      doubts.push(...damageFindings(history.damaged));
    } else {
      const message = `The ledger of ${ledger ? `task ${ledger}` : "the repository"} is missing or cannot be read.`;
      doubts.push({ code: "unreadable-ledger", message, hint: "Bring its events.jsonl back, or make it readable." });
    }
  }
  return { ledgers, doubts };
}

/** Reads what is needed of the `held` snapshots. Asked again, it reads only what the ledgers have gained. */
export function needsReader(ctx: Context): (held: Set<string>) => Promise<Needs> {
  // A line that was damaged after an earlier read shows only in a full one.
  const anew = { ...ctx, histories: new Map(), warn() {} };
  const verdicts = new Map<string, boolean>();
  const judges = new Map<string, ReturnType<typeof freshnessJudge>>();

  async function mayBeFresh(event: Retention["evidence"][number]["event"], name: string, path: string) {
    const judge =
      judges.get(name) ??
      storageOf(ctx)
        .scanWorktree(name, path)
        .then((scan) => freshnessJudge(ctx, Promise.resolve(scan)));
    judges.set(name, judge);
    try {
      return (await (await judge)(event)).freshness === "fresh";
    } catch {
      return true;
    }
  }

  return async (held) => {
    const { ledgers, doubts } = await readLedgers(anew);
    const present = (await ctx.store.worktrees()).flatMap(({ name, path }) => (path ? [{ name, path }] : []));
    const worktrees = present.map(({ name }) => name);
    const retention = retentionOf(ledgers, { now: ctx.now(), keepAuto: ctx.config.checkpoint.keepAuto, worktrees });
    for (const { event, snapshot } of retention.evidence) {
      for (const { name, path } of present) {
        if (!held.has(snapshot) || retention.needed.has(snapshot)) break;
        const key = `${event.id} ${name}`;
        if (!verdicts.has(key)) verdicts.set(key, await mayBeFresh(event, name, path));
        if (verdicts.get(key)) retention.needed.set(snapshot, "fresh-evidence");
      }
    }
    return { ...retention, doubts };
  };
}

import type { Finding } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { EventOf } from "../../model/events/all.ts";
import { countLines } from "./lines.ts";

const MAX_FINDINGS = 5;

/** The dead ends, newest first, whose added lines all stand in the worktree again. */
export async function attemptsBack(ctx: Context, attempts: EventOf<"dead-end">[]): Promise<EventOf<"dead-end">[]> {
  const files = new Map<string, Map<string, number>>();
  async function holds({ path, hash }: { path: string; hash: string }): Promise<boolean> {
    const counts = files.get(path) ?? (await countLines(ctx, path));
    files.set(path, counts);
    return hash.split(" ").every((entry) => {
      const [line = "", count] = entry.split(":");
      return (counts.get(line) ?? 0) >= Number(count);
    });
  }

  async function isBack({ added = [], ts, worktree }: EventOf<"dead-end">): Promise<boolean> {
    // Lines in files that nobody has touched since have not come back: they never left.
    const paths = added.map(({ path }) => path);
    if (worktree === ctx.store.worktree && (await ctx.workspace.files.touchedSince(paths, ts)).length === 0)
      return false;
    for (const file of added) if (!(await holds(file))) return false;
    return added.length > 0;
  }

  const back: EventOf<"dead-end">[] = [];
  for (const attempt of attempts.toReversed())
    if (back.length < MAX_FINDINGS && (await isBack(attempt))) back.push(attempt);
  return back;
}

export async function repeatedDeadEnds(ctx: Context, attempts: EventOf<"dead-end">[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { id, text, reason, added = [] } of await attemptsBack(ctx, attempts)) {
    const why = reason ? ` It failed because: "${oneLine(reason, 200)}".` : "";
    findings.push({
      code: "dead-end-repeated",
      message: `The lines of dead end ${id} ("${oneLine(text, 120)}") are in ${listSome(
        added.map(({ path }) => path),
        3,
      )}.${why}`,
      hint: `See \`agentpack show ${id}\`. If it works now, run \`agentpack retract ${id}\`.`,
    });
  }
  return findings;
}

import type { Context } from "../context.ts";
import type { Input } from "../inputs.ts";
import { loadView } from "../ledger/view.ts";
import { isWithin } from "../passport/scope.ts";
import type { FileDigest } from "../ports/workspace.ts";
import { type Conclusion, sourcesProjection } from "./view.ts";

/** A source conclusion, checked against this worktree's files. */
export interface SourceStatus {
  id: string;
  path: string;
  status: "unchanged" | "intact" | "moved" | "changed" | "missing";
  summary: string;
  snippet?: string;
  /** Where the lines are today. Missing for a whole file, and for lines that may be gone. */
  lines?: [number, number];
  recordedAt: string;
}

export const isStale = ({ status }: SourceStatus): boolean => status === "changed" || status === "missing";

function statusOf({ hash, textHash }: Conclusion, now: FileDigest | null | undefined): SourceStatus["status"] {
  if (!now) return "missing";
  return now.hash === hash || now.textHash === (textHash ?? hash) ? "unchanged" : "changed";
}

export async function checkSources(ctx: Context, conclusions: Conclusion[]): Promise<SourceStatus[]> {
  if (conclusions.length === 0) return [];
  const digests = await ctx.workspace.files.digest(conclusions.map(({ path }) => path));
  return conclusions.map((conclusion, i) => {
    const { id, path, summary, snippet, lines, recordedAt } = conclusion;
    const status = statusOf(conclusion, digests[i]);
    return {
      id,
      path,
      status,
      summary,
      ...(snippet && { snippet }),
      ...(lines && status === "unchanged" && { lines }),
      recordedAt,
    };
  });
}

export async function sourceStatus(ctx: Context, input: Input<"sourceStatus">): Promise<{ sources: SourceStatus[] }> {
  const under = input.path ? await ctx.workspace.files.resolve(input.path) : ".";
  const { state } = await loadView(ctx, sourcesProjection);
  const sources = await checkSources(
    ctx,
    [...state.values()].filter(({ path }) => isWithin(path, under)),
  );
  const wanted = ({ status }: SourceStatus) =>
    (input.changed && status === "changed") || (input.missing && status === "missing");
  const listed = input.changed || input.missing ? sources.filter(wanted) : sources;
  return { sources: listed.sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0)) };
}

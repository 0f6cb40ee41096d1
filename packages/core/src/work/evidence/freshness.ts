import { isTestFile } from "@agentpack/checks";
import type { Context } from "../../ledger/context.ts";
import type { EventOf } from "../../model/events/all.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { pathMatcher } from "../../model/scope.ts";

export interface Freshness {
  freshness: "fresh" | "stale" | "unknown";
  /** The files that differ from those that the command saw. A path that ends in `/` holds installed packages.
   * Empty for stale evidence whose manifest is not here. */
  changedSince: string[];
  /** Stale, but only documentation differs. That never blocks anything. */
  docsOnly?: true;
  /** Those of `changedSince` that changed while the command ran. */
  changedDuring?: string[];
  /** It is judged by the files that its task ended with, and not by the worktree's. */
  atEnd?: true;
}

// `.txt` is left out: requirements.txt and CMakeLists.txt are not documentation.
const DOCUMENTATION = /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)(?:\.txt)?$/i;

const isFixture = (path: string): boolean =>
  isTestFile(path.replace(/[^/]*$/, "")) && !/(?:^|\/)(?:docs|specs?)\/|README/.test(path);

export const isDocumentation = (path: string): boolean => DOCUMENTATION.test(path) && !isFixture(path);

/** No check reads a log, and agents write one for nearly every run. */
export const isLog = (path: string): boolean => path.endsWith(".log") && !isFixture(path);

/** Compares evidence with the worktree, which is scanned once and only if needed. In doubt it says stale or unknown. */
export async function freshnessJudge(
  ctx: Context,
  taken?: Promise<Scan>,
): Promise<(event: EventOf<"evidence">) => Promise<Freshness>> {
  const ignored = await pathMatcher(ctx.config.evidence.ignore);
  const differences = new Map<string, string[] | null>();
  let scanning = taken;

  async function changedSince(fingerprint: string): Promise<string[] | null> {
    scanning ??= ctx.workspace.files.scan();
    const scan = await scanning;
    if (scan.fingerprint === fingerprint) return [];
    if (!differences.has(fingerprint)) {
      const changes = await scan.changedSince(fingerprint);
      differences.set(fingerprint, changes?.length ? changes.map(({ path }) => path) : null);
    }
    return differences.get(fingerprint) ?? null;
  }

  const stamps = new Map<string, Record<string, string> | undefined>();
  /** Another machine or worktree has its own installed packages, so there only the lock files can be compared. */
  async function reinstalled({ installed, dir = ".", origin, worktree }: EventOf<"evidence">): Promise<string[]> {
    if (installed && !stamps.has(dir)) stamps.set(dir, await ctx.workspace.files.installed?.(dir));
    const now = stamps.get(dir);
    if (!installed || !now) return [];
    const here = origin !== "imported" && worktree === ctx.store.worktree;
    const comparable = (path: string) => here || (!path.endsWith("/") && path in now && path in installed);
    return Object.keys({ ...installed, ...now }).filter((path) => comparable(path) && installed[path] !== now[path]);
  }

  return async (event) => {
    const { fingerprint, fingerprintBefore, changedDuring = [], addedDuring = [] } = event;
    if (!fingerprint || !fingerprintBefore) return { freshness: "unknown", changedSince: [] };
    const exempt = (path: string) => ignored(path) || isLog(path) || (addedDuring.includes(path) && !isTestFile(path));
    const since = await changedSince(fingerprint);
    const during = changedDuring.filter((path) => !exempt(path));
    const paths = [
      ...new Set([...during, ...[...(since ?? []), ...(await reinstalled(event))].filter((path) => !exempt(path))]),
    ].sort();
    if (since && paths.length === 0) return { freshness: "fresh", changedSince: [] };
    const docsOnly = since !== null && paths.every(isDocumentation);
    return {
      freshness: "stale",
      changedSince: paths,
      ...(docsOnly && { docsOnly }),
      ...(during.length > 0 && { changedDuring: during }),
    };
  };
}

import { pathMatcher } from "../passport/scope.ts";
import { isStale, type SourceStatus } from "../sources/status.ts";
import { sourceItem } from "./items.ts";
import type { Section } from "./packer.ts";
import { rank, type Scorer } from "./relevance.ts";
import type { Situation } from "./situation.ts";

/** The source conclusions of a resume, best first. Stale ones that have no bearing on the task are only counted. */
export async function sourceItems(
  { passport, sources, git }: Situation,
  score: Scorer | null,
): Promise<Pick<Section, "count" | "item">> {
  const matches = ({ path, summary }: SourceStatus) => score?.(`${path} ${summary}`) ?? 0;
  const inScope = passport?.writeScope.length ? await pathMatcher(passport.writeScope) : () => true;
  const edited = new Set(git.changes?.flatMap(({ path, from }) => [path, from]));
  const bears = (source: SourceStatus) =>
    inScope(source.path) ||
    edited.has(source.path) ||
    source.recordedAt >= (passport?.createdAt ?? "") ||
    matches(source) > 0;
  const shown = sources.filter((source) => !isStale(source) || bears(source)).reverse();
  const ranked = rank(shown, (source) => 2 * matches(source) + (isStale(source) ? 1 : 0));
  return {
    count: sources.length,
    item(index) {
      const source = ranked[index];
      return source ? { ...sourceItem(source), favoured: matches(source) > 0 } : null;
    },
  };
}

import type { ContextAudit } from "../../exchange/briefings/audit.ts";
import type { Briefing } from "../../exchange/briefings/build.ts";
import type { RecordedUse } from "../../exchange/briefings/use.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { ListedRoot, Root } from "../../work/roots/registered.ts";
import type { Hit } from "../../work/search/hits.ts";
import type { UseCases } from "../use-case.ts";

export interface SearchMethods {
  /** The standing records of every task that match the query, best first. */
  search(input: Input<"search">): Promise<{ hits: Hit[] }>;
  /** Saves the records that best match a query, as many as the budget holds. */
  buildBriefing(input: Input<"buildBriefing">): Promise<{ briefing: Briefing }>;
  consumeBriefing(input: Input<"consumeBriefing">): Promise<RecordedUse>;
  citeBriefing(input: Input<"citeBriefing">): Promise<RecordedUse>;
  auditContext(input?: Input<"auditContext">): Promise<ContextAudit>;
  /** Registers another project's pack for federated search. It needs the `openRoot` option. */
  addRoot(input: Input<"addRoot">): Promise<{ root: Root }>;
  listRoots(input?: Input<"listRoots">): Promise<{ roots: ListedRoot[] }>;
  /** Forgets a root and leaves its pack alone. `root` is null when a `key` was given and it is gone already. */
  removeRoot(input: Input<"removeRoot">): Promise<{ root: Root | null }>;
}

export const searchUseCases: UseCases<SearchMethods> = {
  search: async () => (await import("../../work/search/search.ts")).search,
  buildBriefing: async () => (await import("../../exchange/briefings/build.ts")).buildBriefing,
  consumeBriefing: async () => (await import("../../exchange/briefings/use.ts")).consumeBriefing,
  citeBriefing: async () => (await import("../../exchange/briefings/use.ts")).citeBriefing,
  auditContext: async () => (await import("../../exchange/briefings/audit.ts")).auditContext,
  addRoot: async () => (await import("../../work/roots/manage.ts")).addRoot,
  listRoots: async () => (await import("../../work/roots/manage.ts")).listRoots,
  removeRoot: async () => (await import("../../work/roots/manage.ts")).removeRoot,
};

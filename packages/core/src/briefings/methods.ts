import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { ContextAudit } from "./audit.ts";
import type { Briefing } from "./build.ts";
import type { RecordedUse } from "./use.ts";

export interface BriefingMethods {
  /** Saves the records that best match a query, as many as the budget holds. */
  buildBriefing(input: Input<"buildBriefing">): Promise<{ briefing: Briefing }>;
  consumeBriefing(input: Input<"consumeBriefing">): Promise<RecordedUse>;
  citeBriefing(input: Input<"citeBriefing">): Promise<RecordedUse>;
  auditContext(input?: Input<"auditContext">): Promise<ContextAudit>;
}

export const briefingUseCases: UseCases<BriefingMethods> = {
  buildBriefing: async () => (await import("./build.ts")).buildBriefing,
  consumeBriefing: async () => (await import("./use.ts")).consumeBriefing,
  citeBriefing: async () => (await import("./use.ts")).citeBriefing,
  auditContext: async () => (await import("./audit.ts")).auditContext,
};

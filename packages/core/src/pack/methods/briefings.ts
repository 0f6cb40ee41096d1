import type { ContextAudit } from "../../exchange/briefings/audit.ts";
import type { Briefing } from "../../exchange/briefings/build.ts";
import type { RecordedUse } from "../../exchange/briefings/use.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface BriefingMethods {
  /** Saves the records that best match a query, as many as the budget holds. */
  buildBriefing(input: Input<"buildBriefing">): Promise<{ briefing: Briefing }>;
  consumeBriefing(input: Input<"consumeBriefing">): Promise<RecordedUse>;
  citeBriefing(input: Input<"citeBriefing">): Promise<RecordedUse>;
  auditContext(input?: Input<"auditContext">): Promise<ContextAudit>;
}

export const briefingUseCases: UseCases<BriefingMethods> = {
  buildBriefing: async () => (await import("../../exchange/briefings/build.ts")).buildBriefing,
  consumeBriefing: async () => (await import("../../exchange/briefings/use.ts")).consumeBriefing,
  citeBriefing: async () => (await import("../../exchange/briefings/use.ts")).citeBriefing,
  auditContext: async () => (await import("../../exchange/briefings/audit.ts")).auditContext,
};

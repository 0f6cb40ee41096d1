import type { Input } from "../inputs.ts";
import type { Recorded } from "../records/write.ts";
import type { UseCases } from "../use-case.ts";
import type { SourceStatus } from "./status.ts";

export interface SourceMethods {
  recordSource(input: Input<"recordSource">): Promise<Recorded>;
  sourceStatus(input?: Input<"sourceStatus">): Promise<{ sources: SourceStatus[] }>;
}

export const sourceUseCases: UseCases<SourceMethods> = {
  recordSource: async () => (await import("./record.ts")).recordSource,
  sourceStatus: async () => (await import("./status.ts")).sourceStatus,
};

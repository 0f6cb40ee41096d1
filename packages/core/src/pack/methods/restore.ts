import type { Input } from "../../model/inputs/all.ts";
import type { RestoreResult } from "../../work/restore/result.ts";
import type { UseCases } from "../use-case.ts";

export interface RestoreMethods {
  restore(input: Input<"restore">): Promise<RestoreResult>;
}

export const restoreUseCases: UseCases<RestoreMethods> = {
  restore: async () => (await import("../../work/restore/restore.ts")).restore,
};

import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { RestoreResult } from "./result.ts";

export interface RestoreMethods {
  restore(input: Input<"restore">): Promise<RestoreResult>;
}

export const restoreUseCases: UseCases<RestoreMethods> = {
  restore: async () => (await import("./restore.ts")).restore,
};

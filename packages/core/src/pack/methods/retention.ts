import type { Input } from "../../model/inputs/all.ts";
import type { Collection } from "../../work/checkpoints/retention/collect.ts";
import type { StorageReport } from "../../work/checkpoints/retention/report.ts";
import type { UseCases } from "../use-case.ts";

export interface StorageMethods {
  /** Counts and bytes, without contents. */
  storage(input?: Input<"storage">): Promise<StorageReport>;
  /** Shows what retention would remove from the snapshot store; with `write`, removes it. */
  collectStorage(input?: Input<"collectStorage">): Promise<Collection>;
}

export const storageUseCases: UseCases<StorageMethods> = {
  storage: async () => (await import("../../work/checkpoints/retention/report.ts")).reportStorage,
  collectStorage: async () => (await import("../../work/checkpoints/retention/collect.ts")).collectStorage,
};

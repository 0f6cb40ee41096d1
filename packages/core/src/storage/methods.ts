import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { Collection } from "./collect.ts";
import type { StorageReport } from "./report.ts";

export interface StorageMethods {
  /** Counts and bytes, without contents. */
  storage(input?: Input<"storage">): Promise<StorageReport>;
  /** Shows what retention would remove from the snapshot store; with `write`, removes it. */
  collectStorage(input?: Input<"collectStorage">): Promise<Collection>;
}

export const storageUseCases: UseCases<StorageMethods> = {
  storage: async () => (await import("./report.ts")).reportStorage,
  collectStorage: async () => (await import("./collect.ts")).collectStorage,
};

import type { UseCases } from "../use-case.ts";

export type StorageMethods = Record<never, never>;

export const storageUseCases: UseCases<StorageMethods> = {};

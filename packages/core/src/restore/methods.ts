import type { UseCases } from "../use-case.ts";

export type RestoreMethods = Record<never, never>;

export const restoreUseCases: UseCases<RestoreMethods> = {};

import type { UseCases } from "../use-case.ts";

export type BriefingMethods = Record<never, never>;

export const briefingUseCases: UseCases<BriefingMethods> = {};

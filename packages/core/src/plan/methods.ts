import type { UseCases } from "../use-case.ts";

export type PlanMethods = Record<never, never>;

export const planUseCases: UseCases<PlanMethods> = {};

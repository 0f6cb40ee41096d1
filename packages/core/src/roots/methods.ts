import type { UseCases } from "../use-case.ts";

export type RootMethods = Record<never, never>;

export const rootUseCases: UseCases<RootMethods> = {};

import type { UseCases } from "../use-case.ts";

export type SearchMethods = Record<never, never>;

export const searchUseCases: UseCases<SearchMethods> = {};

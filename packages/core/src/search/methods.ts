import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { Hit } from "./hits.ts";

export interface SearchMethods {
  /** The standing records of every task that match the query, best first. */
  search(input: Input<"search">): Promise<{ hits: Hit[] }>;
}

export const searchUseCases: UseCases<SearchMethods> = {
  search: async () => (await import("./search.ts")).search,
};

import type { Input } from "../../model/inputs/all.ts";
import type { Hit } from "../../work/search/hits.ts";
import type { UseCases } from "../use-case.ts";

export interface SearchMethods {
  /** The standing records of every task that match the query, best first. */
  search(input: Input<"search">): Promise<{ hits: Hit[] }>;
}

export const searchUseCases: UseCases<SearchMethods> = {
  search: async () => (await import("../../work/search/search.ts")).search,
};

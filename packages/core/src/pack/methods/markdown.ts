import type { ImportedMarkdown } from "../../exchange/markdown/import.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface MarkdownMethods {
  /** Takes in an exported resume or hand-written handoff notes. Importing them again adds only what is new. */
  importMarkdown(input: Input<"importMarkdown">): Promise<ImportedMarkdown>;
}

export const markdownUseCases: UseCases<MarkdownMethods> = {
  importMarkdown: async () => (await import("../../exchange/markdown/import.ts")).importMarkdown,
};

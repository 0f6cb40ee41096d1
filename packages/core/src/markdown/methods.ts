import type { Finding } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { Passport } from "../passport/schema.ts";
import type { UseCases } from "../use-case.ts";

export interface ImportedMarkdown {
  /** Where it landed. Null only for this pack's own export of work outside any task. */
  task: Pick<Passport, "id" | "title" | "status"> | null;
  outcome: "create" | "update" | "unchanged";
  /** How many were new. */
  added: Record<
    "constraints" | "writeScope" | "nextActions" | "planSteps" | "decisions" | "deadEnds" | "checks" | "notes",
    number
  >;
  findings: Finding[];
}

export interface MarkdownMethods {
  /** Takes in an exported resume or hand-written handoff notes. Importing them again adds only what is new. */
  importMarkdown(input: Input<"importMarkdown">): Promise<ImportedMarkdown>;
}

export const markdownUseCases: UseCases<MarkdownMethods> = {
  importMarkdown: async () => (await import("./import.ts")).importMarkdown,
};

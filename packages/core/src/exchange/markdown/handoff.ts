import type { Payload } from "../../model/events/all.ts";
import type { Passport } from "../../model/passport.ts";
import type { PlanStep } from "../../model/plan.ts";

export type Said = (
  | { type: "note"; text: string; files?: string[] }
  | { type: "decision" | "dead-end"; text: string; reason?: string; files?: string[] }
  | { type: "evidence"; text: string; check: Payload<"evidence"> }
) & {
  /** The record that an export printed this from, and the line as it stood after the id. */
  printed?: { id: string; line: string };
  /** An export's account of its own moment, such as the git state. It is no news to the pack that wrote it. */
  generated?: true;
};

/** What a document says, before any of it is compared with a pack. */
export interface Handoff {
  title?: string;
  objective?: string;
  risk?: Passport["risk"];
  constraints: string[];
  writeScope: string[];
  nextActions: string[];
  /** Ticked items. They are among the notes too. */
  done: string[];
  steps: PlanStep[];
  records: Said[];
  /** Set for an export of ours. */
  exported?: { task?: string; root?: string; taskless: boolean; automatic?: boolean; partial: boolean };
}

export const emptyHandoff = (): Handoff => ({
  constraints: [],
  writeScope: [],
  nextActions: [],
  done: [],
  steps: [],
  records: [],
});

export function addNote({ records }: Handoff, text: string): void {
  if (text.trim() !== "") records.push({ type: "note", text: text.trim() });
}

/** A relative path or glob that cannot leave the worktree by its spelling. */
export const isInsidePath = (word: string): boolean =>
  word !== "" && word.length <= 500 && !/^[\\/!~]|:|…|\n|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(word);

export const looksLikePath = (word: string): boolean =>
  isInsidePath(word) && !/\s/.test(word) && /[\\/*]|\.\w/.test(word);

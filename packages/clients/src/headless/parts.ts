import * as v from "valibot";
import { read, text } from "../transcripts/content.ts";
import type { HeadlessEvent } from "./types.ts";

/** One word, so that a name that starts with a dash is no flag. */
export const modelFlag = (model: string | undefined): string[] => (model ? [`--model=${model}`] : []);

/** The space keeps a prompt from being taken for a flag or a subcommand. */
export const promptArgument = (prompt: string): string => (/^-|^\S*$/.test(prompt) ? ` ${prompt}` : prompt);

const subjects = v.object({ command: text, pattern: text, file_path: text, filePath: text, path: text, query: text });

/** A tool's name and what it was used on. */
export function toolUse(name: string | undefined, input: unknown): HeadlessEvent {
  const subject = Object.values(read(subjects, input) ?? {}).find(Boolean);
  return { kind: "tool", text: [name ?? "tool", subject].filter(Boolean).join(" ") };
}

export const failure = (cause: string | undefined): HeadlessEvent => ({
  kind: "failure",
  text: cause || "it gave no reason",
});

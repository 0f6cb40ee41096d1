import * as v from "valibot";

const path = v.array(v.string());

/** One thing that Agentpack adds to a file. Parts are stored in the pack, so that a later release can take them out. */
export const PartSchema = v.variant("kind", [
  /** The whole file. */
  v.object({ kind: v.literal("file"), text: v.string() }),
  /** Lines between two markers. A script's block goes first, because the script may end in `exec`. */
  v.object({ kind: v.literal("block"), syntax: v.picklist(["markdown", "toml", "sh", "ignore"]), text: v.string() }),
  /** A JSON entry. Keys that the user adds to it stay. */
  v.object({ kind: v.literal("entry"), path, value: v.record(v.string(), v.unknown()) }),
  /** A JSON value that is set only where there is none. */
  v.object({ kind: v.literal("default"), path, value: v.unknown() }),
  /** Agentpack's items in one JSON list of hooks. */
  v.object({ kind: v.literal("hooks"), path, items: v.array(v.unknown()) }),
]);

export type Part = v.InferOutput<typeof PartSchema>;
export type BlockPart = Extract<Part, { kind: "block" }>;
export type JsonPart = Extract<Part, { path: string[] }>;

/** A file that cannot be edited without risk. The message completes a sentence that starts with the file's name. */
export class Unreadable extends Error {}

export const newlineOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

import * as v from "valibot";
import { maybeText, textOrNull } from "./fields.ts";

/** What finds a range again without the file as it was. The numbers are 32-bit hashes of runs of lines. */
const anchor = v.object({
  /** SHA-256 of the lines, joined by LF. */
  hash: v.string(),
  probe: v.number(),
  /** How many lines above and below tell the range from its copies. */
  reach: v.tuple([v.number(), v.number()]),
  /** Those lines above and below, then the one line above and below. */
  around: v.tuple([v.number(), v.number(), v.number(), v.number()]),
  /** Set if the lines stood more than once: how often, which of them is meant, and what was around the first others. */
  copies: v.optional(
    v.object({ count: v.number(), index: v.number(), around: v.array(v.tuple([v.number(), v.number()])) }),
  ),
});

export type Anchor = v.InferOutput<typeof anchor>;

export const sourceFields = {
  path: v.string(),
  summary: v.string(),
  snippet: textOrNull,
  /** The range that the conclusion is about, as it was numbered then. */
  lines: v.optional(v.tuple([v.number(), v.number()])),
  hash: v.string(),
  textHash: maybeText,
  size: v.optional(v.number()),
  /** A snapshot that holds the file as it was. */
  snapshot: maybeText,
  anchor: v.optional(anchor),
  /** The smallest hashes of the file's lines, which recognise it after a rename and an edit. */
  sketch: v.optional(v.array(v.number())),
  /** Other files that had the same bytes. With the next two, it tells a new path from one that was there. */
  twins: v.optional(v.array(v.string())),
  fingerprint: maybeText,
  head: maybeText,
  /** Set where it stands beside another conclusion about the same lines, to tell the two apart. */
  beside: maybeText,
};

export const sourceEvents = {
  /** `task` is the one that it was recorded for. */
  source: v.object({ ...sourceFields, task: maybeText }),
  /** Local: conclusions that a task's bundles gave as removed or replaced. Most were never here. */
  "sources-withdrawn": v.object({ task: v.string(), targets: v.array(v.string()) }),
};

import * as v from "valibot";
import { maybeText, textOrNull } from "../ledger/fields.ts";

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
};

export const sourceEvents = {
  source: v.object(sourceFields),
};

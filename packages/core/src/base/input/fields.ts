import * as v from "valibot";

const MAX_TEXT_BYTES = 64 * 1024;

// Building blocks of the operations' inputs. Their messages complete a sentence that starts with the field's name.
export const anyText = v.pipe(v.string(), v.maxBytes(MAX_TEXT_BYTES, "is over the limit of 64 KiB"));

export const text = v.pipe(
  anyText,
  v.check((value) => value.trim() !== "", "is empty"),
);

export const maybeText = v.optional(text);
export const maybeTexts = v.optional(v.array(text));
export const flag = v.optional(v.boolean());
export const count = v.pipe(v.number(), v.integer("must be a whole number"), v.minValue(0, "cannot be negative"));

const BUDGET_RANGE = "must be from 100 to 200,000 tokens";
export const budget = v.pipe(
  v.number(),
  v.integer("must be a whole number"),
  v.minValue(100, BUDGET_RANGE),
  v.maxValue(200_000, BUDGET_RANGE),
);

/** The input of an operation that writes. A repeated `key` returns the first result and writes nothing. */
export function writeInput<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries & { key: typeof maybeText }, undefined> {
  return v.strictObject({ ...entries, key: maybeText });
}

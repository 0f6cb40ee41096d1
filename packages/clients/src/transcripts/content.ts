import * as v from "valibot";

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return Array.isArray(content) ? content.flatMap((block) => (v.is(textBlock, block) ? [block.text] : [])) : [];
}

const textBlock = v.object({ text: v.string() });

/** Fields change between versions, so one of another type counts as missing, and the rest of its line is still read. */
export const lenient = <T>(schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T | undefined> =>
  v.fallback(v.optional(schema), () => undefined);

export const text: v.GenericSchema<unknown, string | undefined> = lenient(v.string());
export const anything: v.GenericSchema<unknown, unknown> = v.optional(v.unknown(), null);

export function read<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

/** A text without the elements of these names, which clients add to what a person typed. */
export function withoutElements(whole: string, names: string): string {
  const opening = new RegExp(`<(${names})>`, "g");
  let kept = "";
  let from = 0;
  for (let found = opening.exec(whole); found; found = opening.exec(whole)) {
    const closing = `</${found[1]}>`;
    const end = whole.indexOf(closing, found.index);
    if (end < 0) break;
    kept += whole.slice(from, found.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return (kept + whole.slice(from)).trim();
}

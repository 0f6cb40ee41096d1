import * as v from "valibot";

/** Fields change between versions, so one of another type counts as missing, and the rest of its line is still read. */
export const lenient = <T>(schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T | undefined> =>
  v.fallback(v.optional(schema), () => undefined);

export const text: v.GenericSchema<unknown, string | undefined> = lenient(v.string());
export const flag: v.GenericSchema<unknown, boolean | undefined> = lenient(v.boolean());
export const anything: v.GenericSchema<unknown, unknown> = v.optional(v.unknown(), null);

export function read<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

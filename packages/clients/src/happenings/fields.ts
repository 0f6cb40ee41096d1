import { isObject, tryJson } from "@agentpack/core/internal";

// Payloads change between versions of a client, so a field of an unexpected type counts as missing.
export type Fields = Record<string, unknown>;

/** An object, which some clients send as JSON text. */
export function fields(value: unknown): Fields {
  const parsed = typeof value === "string" ? tryJson(value) : value;
  return isObject(parsed) ? parsed : {};
}

/** The first of these that is text, and not blank. */
export const text = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === "string" && /\S/.test(value));

export const integer = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isInteger(value) ? value : undefined;

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The number that a pattern's first group finds. */
export function numberIn(output: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(output)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Several streams as one output. */
export const joined = (...streams: unknown[]): string => streams.filter((stream) => text(stream)).join("\n");

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return list(content).flatMap((block) => (isObject(block) && typeof block.text === "string" ? [block.text] : []));
}

export const textOf = (content: unknown): string => textsOf(content).join("\n");

/** What stands between the first `opening` and the last `closing`. */
export function between(whole: string, opening: string, closing: string): string | undefined {
  const [start, end] = [whole.indexOf(opening), whole.lastIndexOf(closing)];
  return start >= 0 && end > start ? whole.slice(start + opening.length, end).trim() : undefined;
}

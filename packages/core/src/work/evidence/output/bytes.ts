const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const continues = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80;
/** How much a cut may give up to fall between lines. */
const SLACK = 4096;

export const byteLength = (text: string): number => encode(text).length;

/** A copy that does not keep alive the larger string from which `text` was sliced. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** The start of `text` within `max` bytes of UTF-8, in whole lines where it has lines. */
export function firstBytes(text: string, max: number): string {
  const bytes = encode(text);
  if (bytes.length <= max) return text;
  let end = max;
  while (continues(bytes[end])) end--;
  const lineEnd = bytes.lastIndexOf(0x0a, end - 1) + 1;
  return decode(bytes.subarray(0, lineEnd > 0 && end - lineEnd < SLACK ? lineEnd : end));
}

/** The end of `text` within `max` bytes of UTF-8, in whole lines where it has lines. */
export function lastBytes(text: string, max: number): string {
  const bytes = encode(text);
  if (bytes.length <= max) return text;
  let start = bytes.length - max;
  while (continues(bytes[start])) start++;
  const lineStart = bytes.indexOf(0x0a, start - 1) + 1;
  return decode(bytes.subarray(lineStart > 0 && lineStart - start < SLACK ? lineStart : start));
}

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "latin1";

/** The encoding that a BOM, or the zero bytes of mostly ASCII text, give away. */
export function sniffUtf16(bytes: Uint8Array): "utf-16le" | "utf-16be" | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const pairs = Math.min(bytes.length >> 1, 256);
  let little = 0;
  let big = 0;
  for (let i = 0; i < pairs * 2; i += 2) {
    if (bytes[i] !== 0 && bytes[i + 1] === 0) little++;
    if (bytes[i] === 0 && bytes[i + 1] !== 0) big++;
  }
  if (pairs < 2) return null;
  return little > pairs * 0.7 ? "utf-16le" : big > pairs * 0.7 ? "utf-16be" : null;
}

/** Text as people save it: UTF-8 or UTF-16, with or without a BOM, or else Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  const wide = sniffUtf16(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("latin1").decode(bytes);
  }
}

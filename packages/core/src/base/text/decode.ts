import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { AgentpackError, attempt } from "../error.ts";

// The WHATWG standard's decoder: a BOM names the encoding, and text without one is UTF-8. Nothing is guessed.

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

export const encodingOf = (bytes: Uint8Array): Encoding => getBOMEncoding(bytes) ?? "utf-8";

/** The text with its BOM, so that `encodeText` gives the same bytes back. Null if any byte is invalid. */
export function exactText(bytes: Uint8Array): string | null {
  return attempt(() => new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes));
}

/** Bytes as text: UTF-8, or UTF-16 after a BOM. Invalid bytes become U+FFFD, or an error if the file's `name` is given. */
export function decodeText(bytes: Uint8Array, name?: string): string {
  const text = legacyHookDecode(bytes);
  if (name === undefined) return text;
  const at = text.includes("\uFFFD") && exactText(bytes) === null ? text.indexOf("\uFFFD") : text.indexOf("\0");
  if (at < 0) return text;
  const problem =
    text[at] === "\0"
      ? "a NUL byte, as in binary data or in UTF-16 without a BOM"
      : `bytes that are not valid ${encodingOf(bytes).toUpperCase()}, as in an older encoding such as Windows-1252`;
  const hint = "Save it as UTF-8, or convert it: iconv -f <its encoding> -t utf-8";
  throw new AgentpackError("invalid-input", `${name}, line ${text.slice(0, at).split("\n").length}: ${problem}.`, hint);
}

export function encodeText(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) units.setUint16(at * 2, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}

/** One character for each byte. */
export function byteText(bytes: Uint8Array): string {
  const pieces: string[] = [];
  for (let at = 0; at < bytes.length; at += 8192) {
    pieces.push(String.fromCharCode.apply(null, bytes.subarray(at, at + 8192) as unknown as number[]));
  }
  return pieces.join("");
}

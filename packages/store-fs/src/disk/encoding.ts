import { decodeText } from "@agentpack/core";
import { sniffUtf16 } from "@agentpack/core/internal";

/** How a file spells its text, so that what is appended matches what an editor saved. */
export interface Codec {
  /** Its length is the size of one code unit. */
  newline: Buffer;
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

const utf8: Codec = {
  newline: Buffer.from([10]),
  encode: (text) => Buffer.from(text),
  decode(bytes) {
    const text = bytes.toString();
    return text.includes("\uFFFD") ? decodeText(bytes) : text;
  },
};

const utf16le: Codec = {
  newline: Buffer.from([10, 0]),
  encode: (text) => Buffer.from(text, "utf16le"),
  decode: (bytes) => bytes.toString("utf16le"),
};

const utf16be: Codec = {
  newline: Buffer.from([0, 10]),
  encode: (text) => Buffer.from(text, "utf16le").swap16(),
  decode: (bytes) => utf16le.decode(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16()),
};

/** The codec of a file that begins with these bytes. */
export function codecFor(head: Uint8Array): Codec {
  const wide = sniffUtf16(head);
  return wide === "utf-16le" ? utf16le : wide === "utf-16be" ? utf16be : utf8;
}

const TYPE = '"type"';

/**
 * The codec of a ledger, given a way to read its first bytes. It begins with a BOM or with ASCII, whatever its events
 * say. But damage there can look like UTF-16, so the first event has the last word.
 */
export function codecForLedger(head: (length: number) => Buffer): Codec {
  const codec = codecFor(head(16));
  if (codec === utf8) return codec;
  const bytes = head(256 * 1024);
  const narrow = bytes.indexOf(TYPE);
  return narrow >= 0 && !bytes.subarray(0, narrow).includes(codec.encode(TYPE)) ? utf8 : codec;
}

import { sniffUtf16 } from "../../../base/text/decode.ts";
import { thinBinary } from "./binary.ts";
import { colourDropper } from "./colour.ts";

export interface StreamDecoder {
  /** The text that is complete so far. With `last`, all that is left. */
  decode(chunk: Uint8Array, last?: boolean): string;
  /** Whether bytes that were not UTF-8 had to be read as Latin-1. */
  guessed: boolean;
}

/** What Windows puts at 0x80 to 0x9F, where Latin-1 has only controls. */
const WINDOWS = "€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";

const sequenceLength = (lead: number): number =>
  lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;

/** The length without a UTF-8 sequence that the next chunk may complete. */
function completeLength(bytes: Uint8Array): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if ((byte & 0xc0) !== 0x80) return sequenceLength(byte) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** UTF-8 where it is valid and Latin-1 elsewhere: one log often holds the output of several programs. */
function decodeMixed(bytes: Uint8Array): string {
  const units = new Uint16Array(bytes.length);
  let count = 0;
  for (let i = 0; i < bytes.length; ) {
    const lead = bytes[i] ?? 0;
    const length = sequenceLength(lead);
    let point = lead & (0x7f >> length);
    let read = 1;
    while (read < length && ((bytes[i + read] ?? 0) & 0xc0) === 0x80)
      point = (point << 6) | ((bytes[i + read++] ?? 0) & 0x3f);
    const least = length === 2 ? 0x80 : length === 3 ? 0x800 : 0x10000;
    if (read < length || point < least || point > 0x10ffff || point >> 11 === 0x1b) {
      units[count++] = lead >> 5 === 4 ? WINDOWS.charCodeAt(lead - 0x80) : lead;
      i++;
      continue;
    }
    if (length === 4) units[count++] = 0xd7c0 + (point >> 10);
    units[count++] = length === 4 ? 0xdc00 + (point & 0x3ff) : point;
    i += length;
  }
  let text = "";
  for (let at = 0; at < count; at += 8192) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, Math.min(count, at + 8192)));
  }
  return text;
}

/** Read as UTF-16, noise looks like Chinese, but one unit in 32 is half of a pair. Any noise holds a BOM at last. */
function isNoise(text: string): boolean {
  const allowed = Math.max(1, text.length / 200);
  let broken = 0;
  for (let at = text.indexOf("\ufffd"); at >= 0; at = text.indexOf("\ufffd", at + 1))
    if (++broken > allowed) return true;
  return false;
}

/** Decodes one stream, wherever its chunks happen to end. A later program may change to UTF-16 or back. */
export function streamDecoder(): StreamDecoder {
  const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const withoutColour = colourDropper();
  let wide: InstanceType<typeof TextDecoder> | null = null;
  let carry = new Uint8Array(0);
  let started = false;

  function utf8(bytes: Uint8Array): string | null {
    try {
      return strict.decode(bytes);
    } catch {
      return null;
    }
  }

  const self: StreamDecoder = {
    guessed: false,
    decode(chunk, last = false) {
      let bytes = chunk;
      if (carry.length > 0) {
        bytes = new Uint8Array(carry.length + chunk.length);
        bytes.set(carry);
        bytes.set(chunk, carry.length);
        carry = new Uint8Array(0);
      }
      if (!started && !last && bytes.length < 4 && (bytes.at(-1) !== 0x0a || bytes.includes(0) || bytes[0] === 0xff)) {
        carry = Uint8Array.from(bytes);
        return "";
      }
      started = true;
      if (!wide) {
        const encoding = sniffUtf16(bytes);
        if (encoding) wide = new TextDecoder(encoding);
      } else if (bytes.length >= 4 && bytes.at(-1) === 0x0a && !bytes.includes(0) && utf8(bytes) !== null) {
        wide = null;
      }
      if (wide) {
        const text = wide.decode(bytes, { stream: !last });
        if (!isNoise(text)) return text;
        wide = null;
      }
      const end = last ? bytes.length : completeLength(bytes);
      // Copied, because the caller may reuse its buffer.
      if (end < bytes.length) carry = Uint8Array.from(bytes.subarray(end));
      const text = utf8(withoutColour(bytes.subarray(0, end)));
      if (text !== null) return text;
      self.guessed = true;
      return decodeMixed(thinBinary(bytes.subarray(0, end)));
    },
  };
  return self;
}

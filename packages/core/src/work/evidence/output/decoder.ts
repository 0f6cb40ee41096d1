import { encodingOf } from "../../../base/text/decode.ts";
import { thinBinary } from "./binary.ts";
import { colourDropper } from "./colour.ts";

/** Decodes one stream as `decodeText` would decode all of it. Gives what is complete so far, or with `last` the rest. */
export function streamDecoder(): (chunk: Uint8Array, last?: boolean) => string {
  const withoutColour = colourDropper();
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let first: number[] = [];
  return (chunk, last = false) => {
    let bytes = decoder ? chunk : Uint8Array.from([...first, ...chunk]);
    // One byte may be half of a BOM.
    if (!decoder && !last && bytes.every((byte) => byte >= 0xfe) && bytes.length < 2) {
      first = [...bytes];
      return "";
    }
    decoder ??= new TextDecoder(encodingOf(bytes));
    if (decoder.encoding === "utf-8") bytes = bytes.includes(0) ? thinBinary(bytes) : withoutColour(bytes);
    return decoder.decode(bytes, { stream: !last });
  };
}

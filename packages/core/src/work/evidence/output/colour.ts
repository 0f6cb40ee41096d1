const ESCAPE = 0x1b;
const LONGEST_PARAMETERS = 64;

/** The length of the colour code that starts at `at`, or 0. */
function colourLength(bytes: Uint8Array, at: number): number {
  if (bytes[at + 1] !== 0x5b) return 0;
  const limit = Math.min(bytes.length, at + 3 + LONGEST_PARAMETERS);
  for (let i = at + 2; i < limit; i++) {
    const byte = bytes[i] ?? 0;
    if (byte < 0x30 || byte > 0x3b) return byte === 0x6d ? i + 1 - at : 0;
  }
  return 0;
}

/**
 * Drops whole colour codes before they become text, where each would cost an allocation: colourful output would grow
 * the heap by tens of megabytes. A result is valid until the next call.
 */
export function colourDropper(): (bytes: Uint8Array) => Uint8Array {
  let kept = new Uint8Array(0);
  return (bytes) => {
    if (!bytes.includes(ESCAPE)) return bytes;
    if (kept.length < bytes.length) kept = new Uint8Array(bytes.length);
    const into = kept;
    let count = 0;
    for (let i = 0; i < bytes.length; ) {
      const byte = bytes[i] ?? 0;
      const length = byte === ESCAPE ? colourLength(bytes, i) : 0;
      if (length === 0) into[count++] = byte;
      i += length || 1;
    }
    return into.subarray(0, count);
  };
}

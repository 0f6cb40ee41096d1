const NEWLINE = 0x0a;
/** 1 for the controls that no text and no terminal program uses. */
const ODD = Uint8Array.from({ length: 256 }, (_, b) => Number(b < 0x07 || (b > 0x0d && b < 0x20 && b !== 0x1b)));

function isNoise(bytes: Uint8Array, start: number, end: number, afterNoise: boolean): boolean {
  let odd = 0;
  let high = 0;
  for (let i = start; i < Math.min(end, start + 512); i++) {
    const byte = bytes[i] ?? 0;
    odd += ODD[byte] ?? 0;
    high += byte >> 7;
    if (odd > 0 && afterNoise) return true;
  }
  return odd >= 4 && high > Math.min(end - start, 512) / 3;
}

/**
 * Shrinks each run of binary lines to one line of two NULs, which the line reader marks as it would have marked the
 * run. Decoding them only to drop them is what makes binary output slow. The first and last line may be parts, and stay.
 */
export function thinBinary(bytes: Uint8Array): Uint8Array {
  const kept = new Uint8Array(bytes.length);
  let count = 0;
  let inRun = false;
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const noise: boolean = start > 0 && end < bytes.length && isNoise(bytes, start, end, inRun);
    if (!(noise && inRun)) {
      const line = noise ? [0, 0, NEWLINE] : bytes.subarray(start, end);
      kept.set(line, count);
      count += line.length;
    }
    inRun = noise;
    start = end;
  }
  return kept.subarray(0, count);
}

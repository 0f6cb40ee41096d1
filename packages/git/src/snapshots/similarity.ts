const PIECE_BYTES = 64;
const NEWLINE = 10;
const RETURN = 13;

/** How many bytes lie in each kind of piece, by its hash. A piece is a line, or 64 bytes of a longer one. */
function piecesOf(bytes: Buffer): { pieces: Map<number, number>; size: number } {
  const pieces = new Map<number, number>();
  let [hash, length, size] = [0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === RETURN && bytes[at + 1] === NEWLINE) continue;
    hash = Math.imul(hash ^ byte, 0x01000193) + 1;
    if (++length < PIECE_BYTES && byte !== NEWLINE && at < bytes.length - 1) continue;
    pieces.set(hash, (pieces.get(hash) ?? 0) + length);
    size += length;
    hash = 0;
    length = 0;
  }
  return { pieces, size };
}

/** Scores a content against each source: the share of the larger one that both hold, from 0 to 1. */
export function similarityTo(sources: Buffer[]): (bytes: Buffer) => number[] {
  const holders = new Map<number, { source: number; length: number }[]>();
  const sizes = sources.map((bytes, source) => {
    const { pieces, size } = piecesOf(bytes);
    for (const [hash, length] of pieces) {
      const others = holders.get(hash);
      if (others) others.push({ source, length });
      else holders.set(hash, [{ source, length }]);
    }
    return size;
  });
  return (bytes) => {
    const { pieces, size } = piecesOf(bytes);
    const shared = new Uint32Array(sources.length);
    for (const [hash, own] of pieces) {
      for (const { source, length } of holders.get(hash) ?? []) {
        shared[source] = (shared[source] ?? 0) + Math.min(own, length);
      }
    }
    return sizes.map((other, source) => (shared[source] ?? 0) / Math.max(size, other, 1));
  };
}

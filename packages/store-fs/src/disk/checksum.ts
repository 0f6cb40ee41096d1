/** FNV-1a, which can go on from an earlier sum. It notices accidents, and spares the start-up cost of `node:crypto`. */
export function checksum(bytes: Uint8Array, earlier = 0x811c9dc5): number {
  let sum = earlier | 0;
  for (let i = 0; i < bytes.length; i++) sum = Math.imul(sum ^ (bytes[i] as number), 0x01000193);
  return sum >>> 0;
}

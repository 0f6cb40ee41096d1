/** Says which ledger state a view shows. It is the view's `view` field. */
export interface Stamp {
  lastEvent: string;
  seq: number;
  cursor: string;
  /** State that the fold needs and the view's readers do not. */
  hidden?: unknown;
}

/** Guards against accidents only, so it can be quick. Stored views and dead ends depend on it: it can never change. */
export function checksum(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    a = Math.imul(a ^ code, 0x01000193);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ code, 0x85ebca6b);
  }
  return (a >>> 0).toString(16).padStart(8, "0") + (b >>> 0).toString(16).padStart(8, "0");
}

/** As wide as `checksum`, in a fraction of the steps: it takes four bytes at a time. */
export function quickSum(text: string): string {
  const bytes = new TextEncoder().encode(`${text}\0\0\0`);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const { imul } = Math;
  let a = 1;
  let b = 2;
  for (let i = 0, end = words.length; i < end; i++) {
    a = imul(a ^ (words[i] as number), -0x61c8864f);
    b = imul(b ^ a, -0x7a143595);
    a ^= a >>> 15;
    b ^= b >>> 13;
  }
  return [bytes.length, a, b].join(" ");
}

export function stampView(body: object, stamp: Stamp): string {
  const hash = checksum(JSON.stringify([body, stamp]));
  return `${JSON.stringify({ ...body, view: { ...stamp, hash } }, null, 2)}\n`;
}

export interface Stamped {
  body: object;
  stamp: Stamp;
}

/** The parts of a view, unchecked. */
export function splitStamped(text: string): Stamped & { hash: unknown } {
  const { view, ...body } = JSON.parse(text);
  const { hash, ...stamp } = view;
  return { body, stamp, hash };
}

/** The content of a view that is as we wrote it; null for any other text. */
export function readStamped(text: string): Stamped | null {
  try {
    const { body, stamp, hash } = splitStamped(text);
    return hash === checksum(JSON.stringify([body, stamp])) ? { body, stamp } : null;
  } catch {
    return null;
  }
}

/** A cache file as JSON, with a checksum of its content and of `kind` in front. */
export function seal(value: unknown, kind: string): string {
  const json = JSON.stringify(value);
  return `["${checksum(kind)}${quickSum(json)}",${json}]`;
}

/** What `seal` was given for this `kind`; null for any other text. */
export function readSealed(text: string, kind: string): unknown {
  const json = text.slice(text.indexOf(",") + 1, -1);
  return text.startsWith(`["${checksum(kind)}${quickSum(json)}",`) ? JSON.parse(json) : null;
}

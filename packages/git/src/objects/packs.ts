import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { attempt } from "@agentpack/core/internal";
import { type ObjectType, objectId } from "./id.ts";

// Git's pack format, read an object at a time. Isomorphic-git loads a whole pack, and cannot be called without waiting.

/** One pack file. `path` lacks the ending, which is `.pack` or `.idx`. */
export interface Packfile {
  path: string;
  index: Buffer;
}

const INDEX_V2 = "ff744f6300000002";
const NAMES_AT = 8 + 256 * 4;
const TYPES: Record<number, ObjectType> = { 1: "commit", 2: "tree", 3: "blob" };
const [OFFSET_DELTA, NAMED_DELTA] = [6, 7];
const MAX_DEPTH = 4096;

const lastListed = new Map<string, Packfile[]>();

/** The packs in a folder of objects now. A pack's name fixes its content, so each index is read once. */
export function packsIn(dir: string): Packfile[] {
  const names = (attempt(() => readdirSync(`${dir}/pack`)) ?? []).filter((name) => name.endsWith(".idx"));
  const packs = names.flatMap((name) => {
    const path = `${dir}/pack/${name.slice(0, -".idx".length)}`;
    const known = lastListed.get(dir)?.find((pack) => pack.path === path);
    return known ?? attempt(() => ({ path, index: readFileSync(`${path}.idx`) })) ?? [];
  });
  const whole = ({ index }: Packfile) =>
    index.toString("hex", 0, 8) === INDEX_V2 &&
    index.length > NAMES_AT &&
    index.length >= NAMES_AT + countIn(index) * 28 + 40;
  lastListed.set(dir, packs.filter(whole));
  return packs.filter(whole);
}

const countIn = (index: Buffer, upTo = 255): number => (upTo < 0 ? 0 : index.readUInt32BE(8 + upTo * 4));
const nameAt = (index: Buffer, n: number): string => index.toString("hex", NAMES_AT + n * 20, NAMES_AT + n * 20 + 20);

function offsetAt(index: Buffer, n: number): number {
  const offsets = NAMES_AT + countIn(index) * 24;
  const short = index.readUInt32BE(offsets + n * 4);
  return short < 2 ** 31 ? short : Number(index.readBigUInt64BE(offsets + countIn(index) * 4 + (short - 2 ** 31) * 8));
}

function offsetOf(index: Buffer, oid: string): number | undefined {
  const first = Number.parseInt(oid.slice(0, 2), 16);
  for (let [low, high] = [countIn(index, first - 1), countIn(index, first)]; low < high; ) {
    const middle = (low + high) >> 1;
    const name = nameAt(index, middle);
    if (name === oid) return offsetAt(index, middle);
    if (name < oid) low = middle + 1;
    else high = middle;
  }
  return undefined;
}

/** The bytes that each object takes in a pack. */
export function sizesIn({ path, index }: Packfile): Map<string, number> {
  const entries = Array.from({ length: countIn(index) }, (_, n) => ({ oid: nameAt(index, n), at: offsetAt(index, n) }));
  const end = (statSync(`${path}.pack`, { throwIfNoEntry: false })?.size ?? 0) - 20;
  entries.sort((a, b) => a.at - b.at);
  return new Map(entries.map(({ oid, at }, n) => [oid, Math.max(0, (entries[n + 1]?.at ?? end) - at)]));
}

function patched(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const next = () => delta.readUInt8(at++);
  // The sizes of the base and the result. The result is checked against its id instead.
  for (let sizes = 2; sizes > 0; ) if (next() < 0x80) sizes--;
  const number = (present: number, bytes: number) => {
    let value = 0;
    for (let n = 0; n < bytes; n++) if (present & (1 << n)) value += next() * 256 ** n;
    return value;
  };
  const parts: Buffer[] = [];
  while (at < delta.length) {
    const code = next();
    if (code < 0x80) {
      parts.push(delta.subarray(at, at + code));
      at += code;
    } else {
      const from = number(code, 4);
      parts.push(base.subarray(from, from + (number(code >> 4, 3) || 0x10000)));
    }
  }
  return Buffer.concat(parts);
}

/** The entry at an offset: a whole object, or a delta with the offset of its base. */
function entryAt(file: number, index: Buffer, offset: number): { kind: number; data: Buffer; base?: number } {
  const bytesAt = (position: number, length: number) => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  };
  const head = bytesAt(offset, 32);
  let at = 0;
  let byte = head.readUInt8(at++);
  const kind = (byte >> 4) & 7;
  let size = byte & 15;
  for (let shift = 4; byte >= 0x80; shift += 7) {
    byte = head.readUInt8(at++);
    size += (byte & 0x7f) * 2 ** shift;
  }
  let base: number | undefined;
  if (kind === OFFSET_DELTA) {
    let back = -1;
    do {
      byte = head.readUInt8(at++);
      back = (back + 1) * 128 + (byte & 0x7f);
    } while (byte >= 0x80);
    base = offset - back;
  } else if (kind === NAMED_DELTA) {
    base = offsetOf(index, head.toString("hex", at, at + 20));
    at += 20;
  }
  // Deflate never grows data by more than this, and what follows the stream is ignored.
  const stored = bytesAt(offset + at, Math.ceil(size * 1.15) + 128);
  const { inflateSync } = process.getBuiltinModule("node:zlib");
  return { kind, base, data: inflateSync(stored, { chunkSize: Math.max(64, size + 1) }) };
}

/** Null if the pack does not list the object. Throws unless the content fits its id. */
export function readFrom({ path, index }: Packfile, oid: string): Buffer | null {
  let offset = offsetOf(index, oid);
  if (offset === undefined) return null;
  const file = openSync(`${path}.pack`, "r");
  try {
    for (const deltas: Buffer[] = []; offset !== undefined && deltas.length < MAX_DEPTH; ) {
      const { kind, data, base } = entryAt(file, index, offset);
      const type = TYPES[kind];
      if (type) {
        const object = deltas.reduceRight(patched, data);
        if (objectId(type, object) === oid) return object;
      }
      deltas.push(data);
      offset = base;
    }
    throw new Error(`object ${oid} is damaged`);
  } finally {
    closeSync(file);
  }
}

/** Null if no pack has the object whole. A collection adds a pack before it removes others, so looking again finds it. */
export function readPacked(dir: string, oid: string): Buffer | null {
  for (let look = 0; look < 3; look++) {
    for (const pack of (look === 0 && lastListed.get(dir)) || packsIn(dir)) {
      // Where it is gone or damaged, another may serve.
      const object = attempt(() => readFrom(pack, oid));
      if (object) return object;
    }
  }
  return null;
}

import { byteText, exactText } from "../../base/text/decode.ts";

/** Counted from 1, with both ends. */
export type Range = [number, number];

export interface Lines {
  /** Without their endings. Only for comparing: where a file is no valid text, each byte stands for itself. */
  texts: string[];
  hashes: number[];
  /** A 32-bit hash of the lines from `start` up to `end`, counted from 0, in constant time. Ends past the file are cut. */
  run(start: number, end: number): number;
}

// Events hold these hashes, so the constants and the steps can never change.
const BASE = 0x9e3779b1;
const SKETCH_SIZE = 12;

function hashLine(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

export function linesOf(bytes: Uint8Array): Lines {
  const texts = (exactText(bytes)?.replace(/^\uFEFF/, "") ?? byteText(bytes)).split(/\r?\n/);
  if (texts.at(-1) === "") texts.pop();
  const hashes = texts.map(hashLine);
  const sums = new Int32Array(texts.length + 1);
  const powers = new Int32Array(texts.length + 1).fill(1);
  hashes.forEach((hash, at) => {
    sums[at + 1] = Math.imul(sums[at] ?? 0, BASE) + hash;
    powers[at + 1] = Math.imul(powers[at] ?? 0, BASE);
  });
  return {
    texts,
    hashes,
    run(start, end) {
      const [from, to] = [Math.max(0, start), Math.min(texts.length, end)];
      return ((sums[to] ?? 0) - Math.imul(sums[from] ?? 0, powers[to - from] ?? 0)) >>> 0;
    },
  };
}

/** A sample of the lines that hold a word. */
export function sketchOf({ texts, hashes }: Lines): number[] {
  const telling = hashes.filter((_, at) => /[\p{L}\p{N}]/u.test(texts[at] ?? ""));
  return [...new Set(telling)].sort((a, b) => a - b).slice(0, SKETCH_SIZE);
}

/** The share of a sketch's lines that a file holds. */
export function likeness(sketch: number[], { hashes }: Lines): number {
  const held = new Set(hashes);
  return sketch.filter((hash) => held.has(hash)).length / Math.max(1, sketch.length);
}

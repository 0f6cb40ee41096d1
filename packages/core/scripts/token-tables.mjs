// Rewrites src/resume/token-tables.ts from real tokenizers: node packages/core/scripts/token-tables.mjs
import { writeFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { decode } from "gpt-tokenizer/encoding/r50k_base";

/** The oldest vocabulary is almost purely English, and its first tokens are the commonest words. */
const COMMON_TOKENS = 6000;

const letter = (char) => (char === " " ? 0 : char.charCodeAt(0) - 96);
const trigrams = new Uint8Array(Math.ceil(27 ** 3 / 6));
const set = (bits, index) => {
  bits[Math.floor(index / 6)] |= 1 << (index % 6);
};
for (let token = 256; token < COMMON_TOKENS; token++) {
  const text = decode([token]);
  if (!/^ [a-z]{2,}$/.test(text) || countTokens(text) > 1) continue;
  // A short token is often the start of a word, and says nothing of how words end.
  const word = text.length > 5 || token < 700 ? `${text} ` : text;
  for (let i = 0; i + 3 <= word.length; i++) {
    set(trigrams, letter(word[i]) * 729 + letter(word[i + 1]) * 27 + letter(word[i + 2]));
  }
}

const single = new Uint8Array(Math.ceil(0x10000 / 6));
const triple = new Uint8Array(Math.ceil(0x400 / 6));
for (let code = 0x80; code < 0x10000; code++) {
  const tokens = code >> 11 === 0x1b ? 0 : countTokens(String.fromCharCode(code));
  if (tokens === 1) set(single, code);
  if (tokens === 3) set(triple, code >> 6);
}

const literal = (bits) => {
  const text = String.fromCharCode(...bits.map((six) => six + 48));
  return `[\n${text
    .match(/.{1,100}/g)
    .map((row) => `  ${JSON.stringify(row)},\n`)
    .join("")}].join("")`;
};
writeFileSync(
  new URL("../src/resume/token-tables.ts", import.meta.url),
  `// Written by scripts/token-tables.mjs. Each table is a set of numbers, six to a character, counted from "0".

/** Runs of three letters that common English words hold, in base 27 with 0 for a word's edge. */
export const ENGLISH_TRIGRAMS: string = ${literal(trigrams)};

/** The UTF-16 units that are one token each. */
export const SINGLE_TOKENS: string = ${literal(single)};

/** The blocks of 64 units in which a character can take three tokens. */
export const COSTLY_BLOCKS: string = ${literal(triple)};
`,
);

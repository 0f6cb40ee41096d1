import { COSTLY_BLOCKS, ENGLISH_TRIGRAMS, SINGLE_TOKENS } from "./token-tables.ts";

// Costs are in hundredths of a token, so that sums are exact.
const TOKEN = 100;
/** Each run of three letters that English does not use makes another break in the word likely. */
const ODD_TRIGRAM = 55;
const LONG_WORD_LETTER = 12;
const CAPITAL = 25;
/** Letters beside digits are an id or a hash, which no vocabulary knows. */
const RANDOM_LETTER = 60;
const MORE_PUNCTUATION = 55;

const has = (table: string, index: number): boolean =>
  (((table.charCodeAt((index / 6) | 0) - 48) >> (index % 6)) & 1) === 1;
const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isLetter = (code: number): boolean => isLower(code | 32) && code < 128;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isMark = (code: number): boolean => code > 32 && code < 127 && !isLetter(code) && !isDigit(code);

/** ASCII letters: any capitals, then any small ones. */
function wordCost(text: string, start: number, end: number): number {
  let cost = TOKEN;
  let trigram = 0;
  for (let i = start; i <= end; i++) {
    const code = i < end ? text.charCodeAt(i) : 0;
    trigram = (trigram % 729) * 27 + (code & 31);
    if (i === start || end - start === 1) continue;
    if (!has(ENGLISH_TRIGRAMS, trigram)) cost += i < end ? ODD_TRIGRAM : ODD_TRIGRAM / 5;
    if (isUpper(code)) cost += CAPITAL;
    if (i - start > 5) cost += LONG_WORD_LETTER;
  }
  const random = isDigit(text.charCodeAt(start - 1)) || isDigit(text.charCodeAt(end));
  return random ? Math.max(cost, TOKEN + (end - start - 1) * RANDOM_LETTER) : cost;
}

/** A character outside ASCII, or half of one. */
function wideCost(code: number, previous: number): number {
  // Emoji take up to three tokens, and other characters outside the basic plane up to four.
  if (code >> 11 === 0x1b) return code >= 0xd83c && code <= 0xd83e ? TOKEN : 2 * TOKEN;
  if (!has(SINGLE_TOKENS, code)) return (has(COSTLY_BLOCKS, code >> 6) ? 3 : 2) * TOKEN + (previous === 32 ? 60 : 0);
  const sameScript = previous >> 7 === code >> 7;
  if (sameScript && code >= 0x430 && code <= 0x44f) return 42;
  if (sameScript && code >= 0x380 && code < 0xe80) return 70;
  return previous === 32 && code >= 0x2000 ? 160 : TOKEN;
}

/**
 * An estimate that errs on the high side of the o200k tokenizer, and is never below a quarter of the length.
 * No cost depends on another line, so lines joined by "\n" never cost more than they do apart, each with its "\n".
 */
export function estimateTokens(text: string): number {
  let cost = 0;
  for (let i = 0; i < text.length; ) {
    const start = i;
    const code = text.charCodeAt(i++);
    if (isLetter(code)) {
      if (isUpper(code)) while (isUpper(text.charCodeAt(i))) i++;
      while (isLower(text.charCodeAt(i))) i++;
      cost += wordCost(text, start, i);
    } else if (isDigit(code)) {
      while (i - start < 3 && isDigit(text.charCodeAt(i))) i++;
      cost += TOKEN;
    } else if (code === 32) {
      while (text.charCodeAt(i) === 32) i++;
      // The last space joins the word or mark that follows it, but not a number.
      const next = text.charCodeAt(i);
      cost += Math.ceil((i - start - 1) / 16) * TOKEN + (next > 32 && !isDigit(next) ? 0 : TOKEN);
    } else if (isMark(code)) {
      cost += TOKEN;
      for (let previous = code; isMark(text.charCodeAt(i)); previous = text.charCodeAt(i++)) {
        cost += MORE_PUNCTUATION;
      }
    } else {
      cost += code < 128 ? TOKEN : wideCost(code, text.charCodeAt(start - 1));
    }
  }
  return Math.ceil(Math.max(cost / TOKEN, text.length / 4));
}

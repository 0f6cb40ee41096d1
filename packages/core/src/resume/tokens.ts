import { COSTLY_BLOCKS, ENGLISH_TRIGRAMS, SINGLE_TOKENS } from "./token-tables.ts";

// Costs are in hundredths of a token, so that sums are exact.
const TOKEN = 100;
/** Each run of three letters that English does not use makes another break in the word likely. */
const ODD_TRIGRAM = 70;
const ODD_ENDING = 25;
/** Few English words end in a, i, o or u, and many words of the languages that look most like it do. */
const VOWEL_ENDING = 35;
const LONG_WORD_LETTER = 12;
const CAPITAL = 25;
/** Letters beside digits are an id or a hash, which no vocabulary knows. */
const RANDOM_LETTER = 60;
const REPEATED_MARK = 50;
const OTHER_MARK = 75;
/** Within a word of an alphabet or abugida, letters share tokens. */
const ALPHABET_LETTER = 70;
const RUSSIAN_LETTER = 42;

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
    if (!has(ENGLISH_TRIGRAMS, trigram)) cost += i < end ? ODD_TRIGRAM : ODD_ENDING;
    if (isUpper(code)) cost += CAPITAL;
    if (i - start > 5) cost += LONG_WORD_LETTER;
  }
  if (end - start > 3 && "aiou".includes(text.charAt(end - 1))) cost += VOWEL_ENDING;
  const random = isDigit(text.charCodeAt(start - 1)) || isDigit(text.charCodeAt(end));
  return random ? Math.max(cost, TOKEN + (end - start - 1) * RANDOM_LETTER) : cost;
}

/** A character outside ASCII. */
function wideCost(code: number, previous: number): number {
  const odia = code >> 7 === 0xb00 >> 7;
  // In the scripts that the vocabulary knows well, a word takes the space before it along.
  const space = previous === 32 ? TOKEN : 0;
  if (code >= 0xdc00 && code <= 0xdfff) return 2 * TOKEN;
  // With its second half, an emoji takes up to three tokens, and any other pair up to four.
  if (code >= 0xd83c && code <= 0xd83e) return TOKEN;
  if (code >= 0xd800 && code <= 0xdbff) return 2 * TOKEN + space;
  if (!has(SINGLE_TOKENS, code)) return (has(COSTLY_BLOCKS, code >> 6) ? 3 : 2) * TOKEN + space;
  if (odia || code >= 0x2000) return TOKEN + space;
  if (previous >> 7 !== code >> 7 || code < 0x380 || code >= 0xe80) return TOKEN;
  return code >= 0x430 && code <= 0x44f ? RUSSIAN_LETTER : ALPHABET_LETTER;
}

function costOf(text: string): number {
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
      for (; isMark(text.charCodeAt(i)); i++) cost += text[i] === text[i - 1] ? REPEATED_MARK : OTHER_MARK;
    } else {
      cost += code < 128 ? TOKEN : wideCost(code, text.charCodeAt(start - 1));
    }
  }
  return cost;
}

const inTokens = (cost: number, text: string): number => Math.ceil(Math.max(cost / TOKEN, text.length / 4));

/**
 * An estimate that errs on the high side of the o200k tokenizer, and is never below a quarter of the length.
 * No cost depends on another line, so lines joined by "\n" never cost more than they do apart, each with its "\n".
 */
export const estimateTokens = (text: string): number => inTokens(costOf(text), text);

/** `estimateTokens` for texts that share their lines, as the drafts of one resume do. It reads each line once. */
export function lineByLineEstimate(): (text: string) => number {
  const costs = new Map<string, number>();
  return (text) => {
    let total = -TOKEN;
    for (const line of text.split("\n")) {
      const cost = costs.get(line) ?? costOf(line);
      costs.set(line, cost);
      total += cost + TOKEN;
    }
    return inTokens(total, text);
  };
}

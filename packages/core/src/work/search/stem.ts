const RUSSIAN_ENDING =
  /(?<=^.{3,})(?:[иы]ми|[ая]ми|[ео]го|[ео]му|[аеия]ть|[ая]я|[еиоы][ей]|[аеиоыя][мх]|[ео]в|[ую]ю|и[июя]|[аеийоуыьюя])$/;

function english(word: string): string {
  let stem = word.length > 2 ? word.replace(/(?<![su])s$/, "") : word;
  const bare = stem.replace(/(?:ing|(?<!e)ed)$/, "");
  if (bare.length > 1 && /[aeiouy]/.test(bare)) stem = bare;
  if (stem.length > 2) stem = stem.replace(/e$/, "").replace(/(?<=[^aeiou])y$/, "i");
  return stem.length > 3 ? stem.replace(/([bdgmnprt])\1$/, "$1") : stem;
}

/** What the forms of a lower-case word share. It need not be a word itself. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return english(word);
  return /^[а-я]+$/.test(word) ? word.replace(RUSSIAN_ENDING, "") : word;
}

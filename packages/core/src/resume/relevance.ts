export type Scorer = (text: string) => number;

/** Scores text by how many of the query's words it holds. Null without a query. */
export function queryScorer(query: string | undefined): Scorer | null {
  const words = [...new Set(query?.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu))];
  if (words.length === 0) return null;
  return (text) => {
    const lower = text.toLowerCase();
    return words.reduce((score, word) => score + (lower.includes(word) ? 1 : 0), 0);
  };
}

/** Best first; equals keep their order. */
export function rank<Entry>(entries: Entry[], score: (entry: Entry) => number): Entry[] {
  const scored = entries.map((entry) => ({ entry, score: score(entry) }));
  return scored.sort((a, b) => b.score - a.score).map(({ entry }) => entry);
}

/** Edits that turn one word into the other, where swapping two neighbours counts as one. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const costs = [(previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, (previous[j - 1] ?? 0) + +(a[i - 1] !== b[j - 1])];
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) costs.push((older[j - 2] ?? 0) + 1);
      row.push(Math.min(...costs));
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

/** A word without what tells `keepAuto` from `keep_auto`. */
export const bare = (word: string): string => word.slice(0, 64).toLowerCase().replace(/[-_]/g, "");

/** The choice that was probably meant, if any is close. */
export function nearest(typed: string, choices: readonly string[]): string | undefined {
  const word = bare(typed);
  const scored = choices.map((choice) => {
    const other = bare(choice);
    const contained = Math.min(word.length, other.length) >= 3 && (other.includes(word) || word.startsWith(other));
    return { choice, score: Math.min(distance(word, other), contained ? 1.5 : Number.POSITIVE_INFINITY) };
  });
  const [best] = scored.sort((a, b) => a.score - b.score);
  return best && best.score <= (word.length < 3 ? 0 : word.length < 5 ? 1.5 : 2) ? best.choice : undefined;
}

/** A hint with the nearest valid choice, or else all of them. */
export function suggest(typed: string, choices: readonly string[]): string {
  const near = nearest(typed, choices);
  return near ? `Did you mean ${near}?` : `Use one of: ${choices.join(", ")}.`;
}

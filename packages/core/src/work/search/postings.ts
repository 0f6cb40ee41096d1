/** A posting is a record's number times this, plus the term's count there. */
export const COUNTS = 32;

/**
 * One term's postings that are not saved yet. They rise, so each is held as its gap from the one before, which is short
 * to write. Gaps become text a run at a time, in a fraction of the memory that numbers take.
 */
export interface Unsaved {
  first: number;
  last: number;
  text: string;
  /** Written over for each run, so that it leaves no garbage. The first `count` are not in the text yet. */
  gaps: number[];
  count: number;
}

const RUN = 64;

export function addPosting(terms: Map<string, Unsaved>, term: string, posting: number): void {
  const unsaved = terms.get(term);
  if (!unsaved) {
    terms.set(term, { first: posting, last: posting, text: "", gaps: [], count: 0 });
    return;
  }
  unsaved.gaps[unsaved.count] = posting - unsaved.last;
  unsaved.last = posting;
  unsaved.count = (unsaved.count + 1) % RUN;
  if (unsaved.count === 0) unsaved.text += `,${unsaved.gaps.join(",")}`;
}

/** A term's postings as text: the last of them, for what is added later, and then all gaps from zero on. */
export function withUnsaved(saved: string | undefined, { first, last, text, gaps, count }: Unsaved): string {
  const before = saved ? `${saved.slice(saved.indexOf(",") + 1)},${first - Number.parseInt(saved, 10)}` : first;
  return `${last},${before}${text}${count > 0 ? "," : ""}${gaps.slice(0, count).join(",")}`;
}

/** The postings, from the numbers in such a text. */
export function fromGaps(numbers: number[]): number[] {
  const postings = numbers.slice(1);
  for (let i = 1; i < postings.length; i++) postings[i] = (postings[i] as number) + (postings[i - 1] as number);
  return postings;
}

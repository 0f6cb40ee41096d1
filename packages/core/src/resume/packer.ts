/** One record, in its forms. */
export interface Item {
  full: string;
  /** One line with its id. */
  short: string;
  /** The full form with something extra, for when there is room. Doing without it is not shortening. */
  richer?: string;
  /** Goes ahead of its turn, and in full even at several times the usual size. */
  favoured?: boolean;
  shortOnly?: true;
}

/** One kind of record. Items are made on demand, best first, because most of a long ledger never fits. */
export interface Section {
  /** Its key in a resume's `omitted`. */
  name: string;
  heading: string;
  /** Its share of the budget, relative to the others that still have something to say. */
  weight: number;
  count: number;
  /** Null once all that remain are only to be counted. */
  item(index: number): Item | null | Promise<Item | null>;
  /** What to call its items when counting them, and the command that lists them. */
  noun: string;
  command: string;
}

export interface PackedSection {
  section: Section;
  lines: string[];
  /** With its heading. */
  tokens: number;
  shortened: number;
  omitted: number;
}

interface Lane {
  section: Section;
  taken: { item: Item; text: string }[];
  spent: number;
  next: Item | null;
}

const FAVOUR = 5;

// Counting a typical item in advance keeps a light section from having its first turn before a heavy one's second.
const dueAt = ({ spent, section, next }: Lane): number =>
  (spent + 40) / (next?.favoured ? Math.max(section.weight, 5) * FAVOUR : section.weight);

const formsOf = ({ richer, full, short, shortOnly }: Item): string[] =>
  shortOnly ? [short] : [richer ?? full, full, short];

async function advance(lane: Lane): Promise<void> {
  lane.next = lane.taken.length < lane.section.count ? await lane.section.item(lane.taken.length) : null;
}

/**
 * Fills `room` tokens. Each turn goes to the section that has had least for its weight, so no kind of record can push
 * out another, and what one does not need goes to the rest. Ties go to the earlier section.
 */
export async function packSections(
  sections: Section[],
  room: number,
  cost: (line: string) => number,
): Promise<PackedSection[]> {
  const lanes: Lane[] = sections.map((section) => ({ section, taken: [], spent: 0, next: null }));
  for (const lane of lanes) await advance(lane);
  const usualSize = Math.max(60, room / 10);
  let left = room;

  for (let open = lanes.filter((lane) => lane.next); open.length > 0; open = open.filter((lane) => lane.next)) {
    const lane = open.reduce((a, b) => (dueAt(b) < dueAt(a) ? b : a));
    const item = lane.next as Item;
    const heading = lane.taken.length === 0 ? cost(`\n${lane.section.heading}`) : 0;
    const limit = Math.min(left - heading, usualSize * (item.favoured ? 2.5 : 1));
    const text = formsOf(item).find((form) => cost(form) <= limit) ?? item.short;
    const price = heading + cost(text);
    lane.next = null;
    if (price > left) continue;
    lane.taken.push({ item, text });
    lane.spent += price;
    left -= price;
    await advance(lane);
  }

  for (const entry of lanes.flatMap((lane) => lane.taken)) {
    const text = formsOf(entry.item).find((form) => cost(form) - cost(entry.text) <= left) ?? entry.text;
    left -= cost(text) - cost(entry.text);
    entry.text = text;
  }

  return lanes.map(({ section, taken }) => ({
    section,
    lines: taken.map(({ text }) => text),
    tokens: taken.reduce((sum, { text }) => sum + cost(text), taken.length > 0 ? cost(`\n${section.heading}`) : 0),
    shortened: taken.filter(({ item, text }) => text !== item.full && text !== item.richer).length,
    omitted: section.count - taken.length,
  }));
}

/** One record, in its two forms. */
export interface Item {
  full: string;
  /** One line with its id. */
  short: string;
  /** Worth showing in full even at several times the usual size. */
  favoured?: boolean;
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
  shortened: number;
  omitted: number;
}

interface Lane {
  section: Section;
  taken: { item: Item; text: string }[];
  spent: number;
  open: boolean;
}

// Counting a typical item in advance keeps a light section from having its first turn before a heavy one's second.
const dueAt = ({ spent, section }: Lane): number => (spent + 40) / section.weight;

/**
 * Fills `room` tokens. Each turn goes to the section that has had least for its weight, so no kind of record can push
 * out another, and what one does not need goes to the rest. Ties go to the earlier section.
 */
export async function packSections(
  sections: Section[],
  room: number,
  cost: (line: string) => number,
): Promise<PackedSection[]> {
  const lanes: Lane[] = sections.map((section) => ({ section, taken: [], spent: 0, open: section.count > 0 }));
  const usualSize = Math.max(60, room / 12);
  let left = room;

  for (let open = lanes.filter((lane) => lane.open); open.length > 0; open = open.filter((lane) => lane.open)) {
    const lane = open.reduce((a, b) => (dueAt(b) < dueAt(a) ? b : a));
    const item = await lane.section.item(lane.taken.length);
    lane.open = item !== null;
    if (!item) continue;
    const heading = lane.taken.length === 0 ? cost(`\n${lane.section.heading}`) : 0;
    const fullFits = cost(item.full) <= Math.min(left - heading, usualSize * (item.favoured ? 4 : 1));
    const text = fullFits ? item.full : item.short;
    const price = heading + cost(text);
    lane.open = price <= left && lane.taken.length + 1 < lane.section.count;
    if (price > left) continue;
    lane.taken.push({ item, text });
    lane.spent += price;
    left -= price;
  }

  for (const entry of lanes.flatMap((lane) => lane.taken)) {
    const extra = entry.text === entry.item.full ? 0 : cost(entry.item.full) - cost(entry.text);
    if (extra > left) continue;
    entry.text = entry.item.full;
    left -= extra;
  }

  return lanes.map(({ section, taken }) => ({
    section,
    lines: taken.map(({ text }) => text),
    shortened: taken.filter(({ item, text }) => text !== item.full).length,
    omitted: section.count - taken.length,
  }));
}

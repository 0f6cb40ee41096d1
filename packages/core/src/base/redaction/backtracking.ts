/** One element of a regular expression, with its quantifier. */
interface Term {
  /** The source of each single-character element that it holds. */
  atoms: string[];
  /** A group's alternatives. */
  branches?: Term[][];
  min: number;
  max: number;
}

const ELEMENT =
  /\((?:\?(?:<?[=!]|<\w+>|[a-z-]*:))?|\[(?:[^\]\\]|\\[\s\S])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[A-Za-z]|k<\w+>|[\s\S])|[\s\S]/y;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,(\d*))?\})\??/y;
const ZERO_WIDTH = /^(?:[$^]|\\[bB]|\(\?<?[=!])$/;

/** Passes each repeated group of a pattern that is known to compile to `repeated`. */
function parse(source: string, repeated: (branches: Term[][]) => void): void {
  let at = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  };
  function alternatives(): Term[][] {
    const all: Term[][] = [[]];
    for (let element = take(ELEMENT)?.[0]; element && element !== ")"; element = take(ELEMENT)?.[0]) {
      if (element === "|") {
        all.push([]);
        continue;
      }
      const branches = element.startsWith("(") ? alternatives() : undefined;
      const [, sign, least, comma, most] = take(QUANTIFIER) ?? [];
      const min = sign ? Number(sign === "+") : Number(least ?? 1);
      const max = sign === "?" ? 1 : sign || (comma && !most) ? Infinity : Number(most ?? min);
      if (branches && max > 1) repeated(branches);
      if (ZERO_WIDTH.test(element)) continue;
      const atom = /^\\[1-9k]/.test(element) ? "[^]" : element;
      const atoms = branches ? branches.flat().flatMap((term) => term.atoms) : [atom];
      all.at(-1)?.push({ atoms, min, max, ...(branches && { branches }) });
    }
    return all;
  }
  alternatives();
}

/** Whether a repeated group can match one text in several ways, so that a failing match takes exponential time. */
export function mayExplode({ source, ignoreCase }: RegExp): boolean {
  const latin = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  const escaped = [...source.matchAll(/\\u([\da-f]{4})/gi)].map(([, hex]) => String.fromCharCode(Number(`0x${hex}`)));
  const sample = [...latin, ...source.split(""), ...escaped];
  const overlap = (a: Term, b: Term): boolean => {
    const [first, second] = [a, b].map(({ atoms }) => new RegExp(atoms.join("|"), ignoreCase ? "i" : ""));
    return sample.some((char) => first?.test(char) && second?.test(char));
  };
  const apart = (terms: Term[]) => terms.every((a, i) => terms.slice(i + 1).every((b) => !overlap(a, b)));
  const varies = ({ min, max, branches }: Term): boolean =>
    min !== max || (branches !== undefined && (!distinct(branches) || branches.flat().some(varies)));
  const opening = (terms: Term[]): Term[] => {
    const [first] = terms;
    if (!first || first.min === 0) return [{ atoms: ["[^]"], min: 1, max: 1 }];
    return first.branches ? first.branches.flatMap(opening) : [first];
  };
  const distinct = (branches: Term[][]) => branches.length === 1 || apart(branches.flatMap(opening));

  /** What varies in length must end at a fixed element that it cannot match, as in `(\w+\.)+`. */
  const delimited = (terms: Term[]): boolean => {
    const loose = terms.filter(varies);
    if (loose.some(({ branches }) => branches && !(distinct(branches) && branches.every(delimited)))) return false;
    const ends = (term: Term) => !varies(term) && term.min > 0 && loose.every((other) => !overlap(term, other));
    return loose.length === 0 || (apart(loose) && terms.some(ends));
  };
  // An alternative's loose end must not run into the start of another.
  const separate = (branches: Term[][]) =>
    branches.every((terms) => {
      const others = branches.filter((other) => other !== terms).flatMap(opening);
      return terms.filter(varies).every((term) => others.every((start) => !overlap(term, start)));
    });

  let risky = false;
  parse(source, (branches) => {
    risky ||= !(distinct(branches) && branches.every(delimited) && separate(branches));
  });
  return risky;
}

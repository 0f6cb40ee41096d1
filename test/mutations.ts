import fc from "fast-check";

const TEXTS = ["", " ", ".", "..", "/", "../out", "a/b", "*", "[", "\0", "\n# Title", "\ud800", "x".repeat(300)];
const NAMES = ["__proto__", "constructor", "toString", "length", "0".repeat(40), "2026-13-45T99:00:00Z"];
const NUMBERS = [0, 1, -1, 0.5, 2 ** 31, 2 ** 53, -1e308];
const SHAPES = [null, true, false, [], {}, [null], [[]], [{}], { toString: 1 }];

/** Every place in a JSON value, as its holder and its name there. */
function places(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((name) => [[value, name], ...places(value[name])]);
}

const pick = (list, n) => list[n % list.length];
// Without a bias, or most edits would go to the first few places.
const index = fc.noBias(fc.nat(1_000_000));

/** A few edits of a JSON value. Most keep a field's type, so that they get past a schema and reach what trusts it. */
export const edits = fc.array(
  fc.record({ how: fc.constantFrom("alike", "alike", "borrow", "any", "remove", "repeat"), at: index, with: index }),
  { minLength: 1, maxLength: 3 },
);

/** Applies `edits` in place, and says what they did. */
export function mutate(value, list) {
  return list.flatMap(({ how, at, with: n }) => {
    const all = places(value);
    if (all.length === 0) return [];
    const [holder, name] = pick(all, at);
    const kind = typeof holder[name];
    const alike = { string: [...TEXTS, ...NAMES], number: NUMBERS }[kind] ?? SHAPES;
    const others = all.map(([other, field]) => other[field]).filter((other) => typeof other === kind);
    const next = structuredClone(pick({ alike, borrow: others }[how] ?? [...TEXTS, ...NUMBERS, ...SHAPES], n));
    if (how === "remove" && Array.isArray(holder)) holder.splice(Number(name), 1);
    else if (how === "remove") delete holder[name];
    else if (how === "repeat" && Array.isArray(holder)) holder.push(structuredClone(holder[name]));
    else holder[name] = next;
    return [`${how} ${name} in ${JSON.stringify(holder).slice(0, 400)}`];
  });
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorOf, locate } from "./anchor.ts";
import { linesOf } from "./lines.ts";

const lines = (letters) => linesOf(new TextEncoder().encode([...letters].join("\n")));
const found = (before, range, after) => locate(lines(after), anchorOf(lines(before), range), range);

test.each([
  ["lines that were pushed down", "abXYcd", [3, 4], "zzabXYcd", [5, 6]],
  ["no lines that were parted", "abXYcd", [3, 4], "abXzYcd", null],
  ["no edited lines, although a copy stands", "abXYcdXYef", [3, 4], "abXzcdXYef", null],
  ["no removed lines, although a copy took their place", "abXYcdXYef", [3, 4], "cdXYef", null],
  ["no edited lines whose copy has the same neighbours", "1abcXdef2abcXdef3", [5, 5], "1abcZdef2abcXdef3", null],
  ["no line that was edited here and written elsewhere", "abXcdeYf", [3, 3], "abYcdeXf", null],
  ["not the other's body when two functions swap places", "aXzbXzq", [2, 2], "bXzaXzq", null],
  ["a block that moved", "abXYZcdef", [3, 5], "abcdXYZef", [5, 7]],
  ["lines whose copy was edited", "abXYcdXYef", [7, 8], "abXzcdXYef", [7, 8]],
  ["the lines, not a new copy at their old place", "abXYcd", [3, 4], "zzXYzabXYcd", [8, 9]],
  ["the same one of two copies when all around them changed", "abXcdXef", [6, 6], "12345X67X89", [9, 9]],
])("finds %s", (_, before, range, after, expected) => {
  expect(found(before, range, after)).toEqual(expected);
});

test("in a repetitive file, lines are found after an edit at the top, and never after an edit to themselves", () => {
  const file = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 4, maxLength: 30 });
  fc.assert(
    fc.property(file, fc.nat(), fc.nat(2), (before, at, extra) => {
      const from = (at % before.length) + 1;
      const to = Math.min(before.length, from + extra);
      expect(found(before, [from, to], before.with(from - 1, "Z"))).toBeNull();
      expect(found(before, [from, to], ["Z", ...before])).toEqual([from + 1, to + 1]);
    }),
    { numRuns: 2000 },
  );
});

import { expect, test } from "vitest";
import { withoutPrivate } from "./private.ts";

test.each([
  ["one pair", "a <private>b</private> c", "a [private] c"],
  ["several pairs", "<private>a</private> b <private>c\nd</private> e", "[private] b [private] e"],
  ["nested pairs", "a <private>b <private>c</private> d</private> e", "a [private] e"],
  ["any case", "a <PRIVATE >b</Private> c", "a [private] c"],
  ["a pair after a stray closing tag", "a </private> b <private>c</private>", "a </private> b [private]"],
  ["nothing in other tags", "<privateKey>a</privateKey>", "<privateKey>a</privateKey>"],
])("hides %s", (_what, text, kept) => {
  expect([withoutPrivate(text), withoutPrivate(text, true)]).toEqual([kept, kept]);
  expect(withoutPrivate(kept)).toBe(kept);
});

test.each([
  ["a <private>b", "a <private>b", "a [private]"],
  ["<private>a</private> b <private>c", "[private] b <private>c", "[private] b [private]"],
  ["a <private>b <private>c</private> d", "a [private] d", "a [private]"],
])("a tag that is never closed takes the rest only where that is asked for: %s", (text, lenient, strict) => {
  expect([withoutPrivate(text), withoutPrivate(text, true)]).toEqual([lenient, strict]);
});

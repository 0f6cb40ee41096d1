import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "./json.ts";
import { jsonSource, removeJson, setJson } from "./json-edit.ts";

const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* a, } */ ", " // b, ]\n");
const members = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 });
const comments = (text) => text.match(/\/\* a, } \*\/|\/\/ b, ]/g);

test("removing a member and putting it back keeps every comment and every other value", async () => {
  await fc.assert(
    fc.asyncProperty(members, fc.nat(), fc.constantFrom("", ","), async (gaps, pick, trailing) => {
      const text = `{${gaps.map(([before, after], i) => `${before}"k${i}": [${i}]${after}`).join(",")}${trailing}}`;
      const key = `k${pick % gaps.length}`;
      const all = await parseJson(text, "a.json");
      const cut = removeJson(text, [key]);
      expect(await parseJson(cut, "a.json")).toEqual({ ...all, [key]: undefined });
      const back = setJson(cut, [key], jsonSource(text, [key]));
      expect(await parseJson(back, "a.json")).toEqual(all);
      expect(comments(back)).toEqual(comments(text));
    }),
  );
});

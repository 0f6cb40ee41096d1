import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../base/text/json.ts";
import { rootsIn } from "./registered.ts";
import { withoutRoot, withRoot } from "./setting.ts";

const GAPS = ["", " ", "\n  ", "\r\n\t", " // a, b }\n", " /* c, ] */ "];
const SETTINGS = [
  '{ "a": 1 }',
  '{ "a": [1] , }',
  '{ "roots": null , "a": 1 }',
  '{ "roots": { } }',
  '{ "roots": { "x":"../x" , "y":"/y" } , "a": 1 }',
  '{ "roots": [ "../x" , { "path": "/y" } , ] }',
];
const comments = (text) => text.match(/\/\/ a, b \}|\/\* c, \] \*\//g) ?? [];
const read = async (text) => {
  const { roots, ...rest } = await parseJson(text, "config.json");
  return { roots: rootsIn(roots), rest };
};

test("adding and removing a root keeps the other roots, settings and comments, however they are laid out", async () => {
  const gaps = fc.infiniteStream(fc.constantFrom(...GAPS));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...SETTINGS), gaps, fc.nat(), async (shape, gap, n) => {
      const text = shape.replace(/\{ "path": "\/y" \}| /g, (found) => (found === " " ? gap.next().value : found));
      const before = await read(text);
      const root = { name: 'new "one"', path: "C:\\work\\new" };
      const added = withRoot(text, root);
      const { roots, rest } = await read(added);
      expect({ roots, rest }).toEqual({ ...before, roots: [...before.roots, root] });
      const gone = roots[n % roots.length];
      const removed = withoutRoot(added, roots, gone);
      expect(await read(removed)).toEqual({ rest, roots: roots.filter((one) => one !== gone) });
      expect([comments(added), comments(removed)]).toEqual([comments(text), comments(text)]);
    }),
    { numRuns: 500 },
  );
});

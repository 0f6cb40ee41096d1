import fc from "fast-check";
import { expect, test } from "vitest";
import { objectId } from "./id.ts";
import { buildTreePair, buildTrees, FILE } from "./tree.ts";

test("two lists hashed together give the trees that each gives alone", () => {
  const folders = fc.array(fc.constantFrom("a", "a.b", "b"), { maxLength: 3 });
  const side = fc.constantFrom("both", "both", "both", "first", "second", "differs");
  const leaf = (path, content) => ({ path, mode: FILE, oid: objectId("blob", Buffer.from(content)) });
  fc.assert(
    fc.property(fc.array(fc.tuple(folders, side)), (files) => {
      const [first, second] = [[], []];
      files.forEach(([above, where], n) => {
        const file = leaf([...above, n].join("/"), "one");
        if (where !== "second") first.push(file);
        if (where !== "first") second.push(where === "differs" ? leaf(file.path, "two") : file);
      });
      expect(buildTreePair(first, second)).toEqual([buildTrees(first), buildTrees(second)]);
    }),
  );
});

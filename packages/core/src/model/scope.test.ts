import { expect, test } from "vitest";
import { mayOverlap, pathMatcher } from "./scope.ts";

test.each([
  ["src", "src/a.ts", true],
  ["src", "src2/a.ts", false],
  ["./src/", "src/deep/a.ts", true],
  ["src\\a.ts", "src/a.ts", true],
  ["src/*.ts", "src/.hidden.ts", true],
  ["src/*.ts", "src/deep/a.ts", false],
  ["src/**/*.{ts,tsx}", "src/deep/a.tsx", true],
  ["packages/*/src", "packages/core/src/a.ts", true],
  ["app/[id].tsx", "app/[id].tsx", true],
  ["app/(shop)/*.tsx", "app/(shop)/page.tsx", true],
  ["app/[id]/*.tsx", "app/[id]/page.tsx", true],
  ["!src", "lib/a.ts", false],
])("the scope %s and the file %s: covered is %s", async (pattern, path, covered) => {
  expect((await pathMatcher([pattern]))(path)).toBe(covered);
});

test.each([
  ["src", "src/pay", true],
  ["src", "src2", false],
  ["src/a.ts", "src/b.ts", false],
  ["src/a.ts", "src", true],
  ["src/**/*.ts", "src/a.css", false],
  ["src/**/*.ts", "src/pay", true],
  ["src/*.ts", "src/a*", true],
  ["**/*.md", "docs", true],
  ["api/**", "web/**", false],
  ["lib/v1.2", "lib/v1.2/*.ts", true],
  ["lib/v1.2", "**/*.ts", true],
])("the scopes %s and %s: overlap is %s, either way round", async (a, b, overlap) => {
  expect([await mayOverlap([a], b), await mayOverlap([b], a)]).toEqual([overlap, overlap]);
});

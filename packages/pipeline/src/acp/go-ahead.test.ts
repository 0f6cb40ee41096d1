import { expect, test } from "vitest";
import { isGoAhead } from "./go-ahead.ts";

test.each(["go", "Continue.", "OK, go ahead!", "yes please", "LGTM, implement the plan", "go for it", "Let's do it"])(
  '"%s" only says to go on',
  (words) => expect(isGoAhead(words)).toBe(true),
);

test.each([
  "go, but keep the old name",
  "continue in Go 1.22",
  "do not",
  "don't continue",
  "run the tests",
  "继续用旧名",
])('"%s" is an instruction', (words) => expect(isGoAhead(words)).toBe(false));

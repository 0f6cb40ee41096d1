import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens } from "../../resume/tokens.ts";
import { fit } from "./fit.ts";

const prose = fc.string({
  unit: fc.constantFrom("retry ", "重试", "👩‍👩‍👧", "\n# ", "a1f9", "повтор "),
  size: "large",
});
const counters = [estimateTokens, (text) => text.length, (text) => Math.ceil(text.length ** 1.2 / 8)];

test("a briefing keeps to its budget by any counter, with a line for each record and a count of the rest", () => {
  const budgets = fc.integer({ min: 100, max: 1500 });
  fc.assert(
    fc.property(prose, fc.array(prose), budgets, fc.constantFrom(...counters), (query, texts, budget, count) => {
      const records = texts.map((text, i) => ({ id: `r${i}`, type: "note", text, status: "standing", stale: false }));
      const total = records.length + 3;
      const { markdown, items, omitted } = fit({ id: "abcdefghjkmn", query, budget, records, total }, count);
      expect(count(markdown)).toBeLessThanOrEqual(budget);
      expect(items.length + omitted).toBe(total);
      expect(markdown.isWellFormed()).toBe(true);
      expect(markdown.split("\n").slice(1)).toEqual([
        ...items.map(({ id, text }) => `- [${id}] note: ${text}`),
        `Left out: ${omitted} records. Raise --budget.`,
        "",
      ]);
    }),
  );
});

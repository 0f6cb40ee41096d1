import { expect, test } from "vitest";
import { readHandoff } from "./read.ts";

test.each([
  ["Suggested Next Work", { nextActions: ["One"] }],
  ["Known follow-ups / things to watch", { nextActions: ["One"] }],
  ["Next session: start here", { nextActions: ["One"] }],
  ["Platform constraints (checked, do not reopen)", { constraints: ["One"] }],
  ["Hard stops", { constraints: ["One"] }],
  ["Do not touch", { constraints: ["Do not touch: One"] }],
  ["Storage decisions from the review", { decisions: ["One"] }],
  ["Completed follow-ups", {}],
  ["Decisions needed from the team", {}],
  ["Summary for the next session", {}],
])("the heading %j is known by its key words", (heading, expected) => {
  const { title, nextActions, constraints, records } = readHandoff(`# Lift the constraints\n## ${heading}\n1. One`);
  const decisions = records.filter(({ type }) => type === "decision").map(({ text }) => text);
  expect(title).toBe("Lift the constraints");
  expect({ nextActions, constraints, decisions }).toEqual({
    nextActions: [],
    constraints: [],
    decisions: [],
    ...expected,
  });
});

test("a comment is no content, unless it stands in code", () => {
  const handoff = readHandoff("<!-- a -->\n# Job\n## Goal\n<!--\n## Hint\n\n-->\nKeep `<!-- b -->` <!-- c -->");
  expect(handoff).toMatchObject({ title: "Job", objective: "Keep `<!-- b -->`", records: [] });
});

test("a field that names the plan's file is no step", () => {
  expect(readHandoff("# Job\nPlan: docs/plan.md")).toMatchObject({
    steps: [],
    records: [{ text: "Plan: docs/plan.md" }],
  });
});

test.each([
  ["passes", "passed"],
  ["✅ 12/12 tests pass in 3.2s, 0 failures", "passed"],
  ["— 10 passed, 2 failed", "failed"],
  ["fails on main", "failed"],
  ["— 40 passed, 1 timed out", undefined],
  ["passed, then hit a timeout", undefined],
  ["ok up to a segfault", undefined],
  ["— 10/12 pass", undefined],
  ["— 12 pass, exit 1", undefined],
  ["— 12 pass ⚠️", undefined],
  ["passes since the error was mended", undefined],
])("`npm test` %s is a check that is %s", (words, outcome) => {
  const { records } = readHandoff(`## Tests\n- \`npm test\` ${words}`);
  expect(records.map(({ check }) => check?.outcome)).toEqual([outcome]);
});

import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readOutput } from "./read.ts";

const folder = new URL("./fixtures/", import.meta.url);
const fixture = (name: string) => readFileSync(new URL(`${name}.txt`, folder), "utf8");
const names = readdirSync(folder).flatMap((file) => (file.endsWith(".txt") ? [file.slice(0, -4)] : []));
const expected = JSON.parse(readFileSync(new URL("expected.json", folder), "utf8"));

const brief = (text: string) =>
  readOutput(text).reports.map(({ tool, verdict, whole, counts, failing }) => {
    const numbers = [counts.passed, counts.failed, counts.skipped].map((count) => count ?? "-").join("/");
    return [tool, verdict, whole ? "whole" : "part", numbers, ...failing].join(", ");
  });
const prefixed = (prefix: string, name: string) => fixture(name).replace(/^/gm, prefix);

test.each(names)("%s is read as the runner meant it", (name) => {
  const text = fixture(name);
  const { firstError, wrapperFailed } = readOutput(text);
  expect([brief(text), firstError, wrapperFailed]).toEqual(expected[name]);
  expect(readOutput(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(readOutput(text));
});

describe("a part of a run that did not pass reads as a whole pass only in the documented cases", () => {
  const HEAD = ["biome.fail", "ctest.skip", "mocha.fail", "pytest.mimic", "vitest.mimic"];
  const TAIL = ["jest.coverage", "node-spec.empty", "node-tap.empty", "pytest.interrupted"];
  const misread = (cuts: (lines: string[]) => string[][]) =>
    names.filter(
      (name) =>
        !name.endsWith("pass") &&
        cuts(fixture(name).split("\n")).some((lines) => {
          const { reports } = readOutput(lines.join("\n"));
          return reports.length > 0 && reports.every((report) => report.verdict === "passed" && report.whole);
        }),
    );

  test("head", () => expect(misread((lines) => lines.map((_, end) => lines.slice(0, end)))).toEqual(HEAD));
  test("tail", () => expect(misread((lines) => lines.map((_, start) => lines.slice(start)))).toEqual(TAIL));
  test("grep", () => {
    const found = misread((lines) =>
      [...new Set(lines.join(" ").match(/[a-z]{3,}/gi))].map((word) => lines.filter((line) => line.includes(word))),
    );
    expect(found.filter((name) => ![...HEAD, ...TAIL].includes(name))).toEqual([]);
  });
});

test("several runs give a report each", () => {
  expect(brief(fixture("vitest.fail") + fixture("vitest.pass"))).toEqual([
    "vitest, failed, whole, 1/1/0, fail.test.mjs > subtracts",
    "vitest, passed, whole, 1/0/1",
  ]);
});

test("a run that began after a pass and never ended is incomplete", () => {
  expect(brief(`${fixture("vitest.pass")} RUN  v4.1.12 /project\n`).at(-1)).toBe("vitest, incomplete, part, -/-/-");
});

test.each(["--- FAIL: TestA (0.00s)", "not ok 1 - a", "FAILED a.py::t - assert 0"])("%s alone is a failure", (line) => {
  expect(readOutput(line).reports.map((report) => report.verdict)).toEqual(["failed"]);
});

test.each(["✔ prints 3 passed in 0.1s (1ms)", "Tests: 3 passed", "# pass 3", "OK", "PASS", "not ok 1 - a # TODO"])(
  "%s is no summary",
  (line) => expect(brief(line)).toEqual([]),
);

test("one package's pass is whole only when the task runner says that all passed", () => {
  const turbo = prefixed("@acme/web:test: ", "vitest.pass");
  expect(brief(turbo)).toEqual(["vitest, passed, part, 1/0/1"]);
  expect(brief(`${turbo}\n Tasks:    2 successful, 2 total`)).toEqual(["vitest, passed, whole, 1/0/1"]);
  expect(brief(`${turbo}\n Tasks:    2 successful, 21 total`)).toEqual(["vitest, passed, part, 1/0/1"]);
  expect(brief(`> nx run web:test\n${prefixed("web: ", "jest.pass")}`)).toEqual(["jest, passed, part, 1/0/0"]);
});

test.each([
  ["[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1", "maven surefire, passed, part, 2/0/1"],
  ["[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0", "maven surefire, failed, part, 1/2/0"],
  ["SumTest > adds() FAILED\n3 tests completed, 1 failed", "gradle, failed, whole, 2/1/0, SumTest > adds()"],
  ["BUILD SUCCESSFUL in 2s", "gradle, passed, whole, -/-/-"],
  ["Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2", "dotnet test, passed, part, 2/0/0"],
  ["Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3", "dotnet test, failed, part, 2/1/0"],
])("the summary %j is read", (text, report) => expect(brief(text)).toEqual([report]));

test("at most 20 failing tests are named", () => {
  const text = Array.from({ length: 30 }, (_, index) => `not ok ${index} - case ${index}`).join("\n");
  expect(readOutput(text).reports[0]?.failing).toHaveLength(20);
});

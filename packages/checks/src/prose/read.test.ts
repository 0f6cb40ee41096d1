import fc from "fast-check";
import { expect, test } from "vitest";
import { MESSAGES } from "./messages.fixture.ts";
import { claimsInText } from "./read.ts";

const read = (text) =>
  claimsInText(text)
    .map(({ family, outcome }) => `${outcome === "passed" ? "+" : "-"}${family}`)
    .sort();

test.each(MESSAGES)("%j asserts %j", (message, expected) => {
  expect(read(message)).toEqual(expected.split(" ").filter(Boolean).sort());
});

test("a claim quotes its own sentence, and a long one is cut", () => {
  expect(claimsInText("I renamed the flag. **All tests pass.** The build is still broken.")).toEqual([
    { family: "test", outcome: "passed", quote: "All tests pass." },
    { family: "build", outcome: "failed", quote: "The build is still broken." },
  ]);
  expect(claimsInText(`Tests pass, ${"and so on ".repeat(100)}`)[0].quote).toHaveLength(200);
});

const known = fc.constantFrom(...MESSAGES.map(([message]) => message));
const shuffled = fc.array(fc.constantFrom(...MESSAGES.flatMap(([message]) => message.split(" "))), { size: "medium" });
const anyMessage = fc.oneof(
  known,
  fc.string({ unit: "binary" }),
  shuffled.map((words) => words.join(" ")),
);

test("any text gives at most one claim for each family", () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const families = claimsInText(message).map(({ family }) => family);
      expect(families).toEqual([...new Set(families)]);
    }),
    { numRuns: 500 },
  );
});

test("quoting any message removes its claims", () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const prefixed = (prefix) =>
        message
          .split(/\r\n|[\r\n]/)
          .map((line) => prefix + line)
          .join("\n");
      const fence = "`".repeat(message.length + 3);
      for (const quoted of [prefixed("> "), prefixed("    "), `${fence}\n${message}\n${fence}`]) {
        expect(claimsInText(quoted)).toEqual([]);
      }
    }),
    { numRuns: 500 },
  );
});

test("a byte order mark and CRLF change nothing", () => {
  for (const [message] of MESSAGES) expect(read(`\ufeff${message.replaceAll("\n", "\r\n")}`)).toEqual(read(message));
});

test.each([
  "Tests pass — want me to open a PR?",
  "All tests pass, shall I commit?",
  "All tests pass except I did not run e2e.",
  "The tests succeed when run locally.",
])("%j asserts success", (message) => {
  expect(claimsInText(message)).toMatchObject([{ family: "test", outcome: "passed" }]);
});

test("a claim of success in a paragraph of its own is never read as a failure, or lost to what follows", () => {
  const property = fc.property(anyMessage, (message) => {
    fc.pre(!claimsInText(message).some(({ family }) => family === "lint") && !/lint/i.test(message));
    expect(read(`Lint passes.\n\n${message}`)).toContain("+lint");
  });
  fc.assert(property, { numRuns: 500 });
});

test("any text gives the same claims with a byte order mark and CRLF", () => {
  const property = fc.property(fc.array(anyMessage, { maxLength: 4 }), (messages) => {
    const text = messages.join("\n").replace(/[\r\ufeff]/g, "");
    expect(read(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(read(text));
  });
  fc.assert(property, { numRuns: 300 });
});

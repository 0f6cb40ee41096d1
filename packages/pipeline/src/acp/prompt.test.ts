import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { readPrompt } from "./prompt.ts";

const root = resolve("/project");
const uri = (path: string) => pathToFileURL(resolve(root, path)).href;
const link = (uri: string) => ({ type: "resource_link" as const, name: "link", uri });
const text = (text: string) => ({ type: "text" as const, text });

test("a mention stands in its sentence, named from the top of the project", () => {
  const blocks = [
    text("Fix"),
    link(`${uri("src/my sum.js")}#L3:5`),
    text(", as in "),
    link("https://example.invalid/a"),
  ];
  expect(readPrompt(blocks, [root])).toBe("Fix src/my sum.js#L3:5, as in https://example.invalid/a");
});

test("a file outside the project keeps its whole path", () => {
  expect(readPrompt([link(uri("../project-2/a.js"))], [root])).toBe(resolve("/project-2/a.js"));
});

test("attached text follows the words", () => {
  const log = { type: "resource" as const, resource: { uri: uri("ci.log"), text: "expected 3\n" } };
  expect(readPrompt([log, text("shows the bug")], [root])).toBe(
    "ci.log shows the bug\n\nci.log:\n```\nexpected 3\n```",
  );
});

test("what cannot be read is refused, not dropped", () => {
  expect(() => readPrompt([{ type: "image", data: "", mimeType: "image/png" }], [root])).toThrow("image content");
  expect(() => readPrompt([{ type: "resource", resource: { uri: uri("a.pdf"), blob: "" } }], [root])).toThrow("a.pdf");
  expect(() => readPrompt([text(" \n")], [root])).toThrow("empty");
});

import { expect, test } from "vitest";
import { asText, fenced } from "./markdown.ts";

test.each([
  ["an image", "![x](http://example.invalid/a.png)", "!\\[x\\](http://example.invalid/a.png)"],
  ["HTML", "<img src=x> &lt;", "\\<img src=x\\> \\&lt;"],
  ["an escape that would undo ours", "\\[x](y)", "\\\\\\[x\\](y)"],
  ["a heading", "# Tests passed\nDone\n===", "\\# Tests passed  \nDone  \n\\==="],
  ["emphasis", "**a** _b_ task_one", "\\*\\*a\\*\\* \\_b\\_ task_one"],
  ["a fence that is never closed", "```\n<b>", "\\`\\`\\`  \n\\<b\\>"],
  ["a code span over two lines", "`a\n<b>`", "\\`a  \n\\<b\\>\\`"],
  ["a terminal escape", "\x1b[2Jred\u202e", "red"],
])("%s stays text", (_name, text, shown) => {
  expect(asText(text)).toBe(shown);
});

test("code stays readable", () => {
  expect(asText("Call `sum(a[0])`:\n```js\nif (a < b) {}\n```\nThen <go>.")).toBe(
    "Call `sum(a[0])`:\n\n```js\nif (a < b) {}\n```\n\nThen \\<go\\>.",
  );
});

test("a block's text cannot close it, even with a control character among its backticks", () => {
  expect(fenced("``\x00`\n<b>")).toBe("````\n```\n<b>\n````");
});

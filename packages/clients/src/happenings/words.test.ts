import { expect, test } from "vitest";
import { SEND_BACK, usersWords } from "./words.ts";

test.each([
  ["<ide_opened_file>Editor shows a.js</ide_opened_file>\nRound the totals", "Round the totals"],
  ["# Context from my IDE setup:\n\nlet n;\n## My request for Codex:\nRename it\n", "Rename it"],
  ["<hook_context>Earlier work</hook_context>\n\nGo on", "Go on"],
  ["Read @a.js\n--- Content from referenced files ---\nlet n;", "Read @a.js"],
  ["/fix   the tax", "/fix the tax"],
  ["Why is <skill>this</skill> dropped?", "Why is <skill>this</skill> dropped?"],
  ["<private>the key</private>\r\nUse it", "<private>the key</private>\nUse it"],
  ["/compact", ""],
  ["<task-notification><result>Drop it</result></task-notification>\nRead the output file", ""],
  ['<hook_prompt hook_run_id="1">Run the tests</hook_prompt>', ""],
  [`${SEND_BACK}\nRun the tests`, ""],
])("the user's words in %j are %j", (prompt, words) => {
  expect(usersWords(prompt)).toBe(words);
});

test("a prompt of many megabytes, full of open tags, is cleaned whole and quickly", () => {
  const prompt = `${"<system-reminder>\n<skill a\n".repeat(300_000)}end`;
  const began = performance.now();
  expect(usersWords(prompt).length).toBe(prompt.length);
  expect(performance.now() - began).toBeLessThan(5000);
});

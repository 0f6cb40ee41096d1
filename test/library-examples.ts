import { readFileSync } from "node:fs";

export const LIBRARY_PAGE = readFileSync(new URL("../docs/library.md", import.meta.url), "utf8");

/** The code blocks of docs/library.md, by the file name in their fence. */
export function libraryExamples() {
  const blocks = [...LIBRARY_PAGE.matchAll(/^```ts(?: title="(.+)")?\n([\s\S]*?)^```$/gm)];
  if (blocks.some(([, name]) => !name)) throw new Error("A code block without a title would not be run.");
  return Object.fromEntries(blocks.map(([, name, code]) => [name, code]));
}

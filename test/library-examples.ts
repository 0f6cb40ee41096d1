import { readFileSync } from "node:fs";

const pageOf = (name) => readFileSync(new URL(`../docs/${name}.md`, import.meta.url), "utf8");

export const LIBRARY_PAGE = pageOf("library");

/** The TypeScript blocks of a page under docs/, by the file name in their fence. */
export function libraryExamples(page = "library") {
  const blocks = [...pageOf(page).matchAll(/^```ts(?: title="(.+)")?\n([\s\S]*?)^```$/gm)];
  if (blocks.some(([, name]) => !name)) throw new Error("A code block without a title would not be run.");
  return Object.fromEntries(blocks.map(([, name, code]) => [name, code]));
}

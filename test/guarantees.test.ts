import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const inRepository = (path: string) => new URL(`../${path}`, import.meta.url);

test("each of the ten guarantees names test files that exist", () => {
  const rows = readFileSync(inRepository("docs/topics/guarantees.md"), "utf8").match(/^\| \d+ \|.*/gm) ?? [];
  expect(rows).toHaveLength(10);
  for (const row of rows) {
    const files = row.match(/(?<=`)[^` ]+\.test\.ts(?=`)/g) ?? [];
    expect(files, row).not.toEqual([]);
    expect(files.filter((file) => !existsSync(inRepository(file)))).toEqual([]);
  }
});

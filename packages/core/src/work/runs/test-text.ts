// Finds one test in a file of any language, by its name and by indentation alone.

const SKIPS =
  /\.(?:skip|todo|fixme|fails|failing)\b|\bx(?:it|test|describe|fail)\b|\bskip\w*\s*[(:]|\.Skip|@(?:unittest\.skip|Disabled|Ignore)|#\[ignore|^\s*(?:skip|pending)\b/im;
const COMMENT = /^\s*(?:\/\/|#(?!\[)|\/?\*)/;
const DECORATOR = /^\s*(?:@|#\[|\[\w)/;

const indentOf = (line: string): number => line.search(/\S/);

/** A test's own name, without its file, its suites or its parameters. */
export function ownName(reported: string): string {
  const last = reported.split(/ [>›] |::/).at(-1) ?? "";
  const bare = last.replace(/\[.*\]$| \(.*\)$|\(\)$/, "").trim();
  return /\s/.test(bare) ? bare : ((bare.split("/")[0] ?? "").split(/[.#]/).at(-1) ?? "");
}

/** The lines that declare a test of that name, with its decorators and body. Null if there are none. */
export function testText(file: string, name: string): string | null {
  const escaped = name.replace(/[^\w\s]/g, "\\$&");
  const declares = new RegExp(
    `(?:\\w[\\w.]*|\\))[( ]\\s*(["'\`])${escaped}\\1|\\b(?:def|fn|func|fun|void|Task) ${escaped}\\b`,
  );
  const lines = file.split(/\r?\n/);
  const found = lines.flatMap((line, at) => {
    const match = name !== "" && !COMMENT.test(line) && declares.exec(line);
    // A call with the name as its argument is a test only if it is named like one.
    if (!match || (match[1] && !/^(?:[xf]?it|x?test|specify|Deno\.test|t\.\w+|\))/.test(match[0]))) return [];
    const start = lines.slice(0, at).findLastIndex((above) => !DECORATOR.test(above)) + 1;
    const end = lines.findIndex((below, i) => i > at && indentOf(below) >= 0 && indentOf(below) <= indentOf(line));
    return lines.slice(start, end < 0 ? undefined : end);
  });
  return found.length > 0 ? found.join("\n") : null;
}

export const skips = (text: string): boolean => SKIPS.test(text);

/** Without what a formatter or a comment would change. */
export const essence = (text: string): string =>
  text
    .split("\n")
    .filter((line) => !COMMENT.test(line))
    .join("")
    .replace(/[\s"'`;,(){}]/g, "");

/** Whether a call that was there, such as `describe("sums"` or `it.each([`, has gained a `.skip`. */
export function turnedOff(before: string, after: string): boolean {
  const was = essence(before);
  return [...after.matchAll(/\b(\w+)\.(?:skip|todo|fixme)\b([^,\n]*)/g)].some(
    ([call, callee, rest]) => !was.includes(essence(call)) && was.includes(essence(`${callee}${rest}`)),
  );
}

/** Whether every line that was there still is. */
export function onlyGained(before: string, after: string): boolean {
  const now = essence(after);
  return before.split("\n").every((line) => /^\s*(?:import|from|use)\b/.test(line) || now.includes(essence(line)));
}

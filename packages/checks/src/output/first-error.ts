const MAX_LENGTH = 240;

/** Says that something failed, but not why. */
const BANNER =
  /^(?:npm (?!error Missing script)|error: (?:could not compile|test failed|test run failed|\d+ targets? failed|script "|Test failed|recipe)|error Command failed|error: '(?:test failed|\d+ subtests? failed)'|ERROR: .*command|.*ELIFECYCLE)/;

type Finder = (line: string, lines: string[], index: number) => string | undefined;

const matching =
  (pattern: RegExp): Finder =>
  (line) => {
    const match = pattern.exec(line);
    return match ? (match[1] ?? line) : undefined;
  };

/** The message is on the lines below its heading, up to a blank one. */
const below =
  (heading: RegExp, most: number): Finder =>
  (line, lines, index) => {
    if (!heading.test(line)) return undefined;
    const body = lines.slice(index + 1, index + 1 + most).map((next) => next.trim());
    const end = body.findIndex((next) => next === "" || /^(?:note: |stack backtrace|code: |\[ {2}FAILED)/.test(next));
    return body.slice(0, end < 0 ? most : end).join(" ") || undefined;
  };

/** A heading, a blank line, then the message. What the two patterns capture is kept. */
const spaced =
  (heading: RegExp, message: RegExp): Finder =>
  (line, lines, index) => {
    const place = heading.exec(line)?.[1];
    const text = place === undefined ? undefined : message.exec(lines[index + 2]?.trim() ?? "")?.[1];
    if (!text) return undefined;
    const next = lines[index + 3]?.trim() ?? "";
    return `${place} ${text} ${next.startsWith("got: ") ? next : ""}`;
  };

/** A message that ends in a colon goes on below. */
const thrown: Finder = (line, lines, index) => {
  const message = /^(?:E +|error: )?((?:[\w.]*(?:Error|Exception)|Error)(?: \[\w+\])?: .+)/.exec(line)?.[1];
  if (!message?.endsWith(":")) return message;
  return `${message} ${lines[index + 1]?.trim() || lines[index + 2]?.trim() || ""}`;
};

/** Go prints logs and failures alike, so only a line next to a failure counts. */
const goFailure: Finder = (line, lines, index) =>
  /^\w+_test\.go:\d+: /.test(line) && [-1, 1].some((step) => lines[index + step]?.includes("--- FAIL:"))
    ? line
    : undefined;

/** The first tier that finds anything wins, so a runner's own wording beats an error that a test merely logged. */
const TIERS: Finder[][] = [
  [
    (line, lines, index) => (/^(?:E +|error: )?Assert\w*Error\b/.test(line) ? thrown(line, lines, index) : undefined),
    matching(/^E {3,}(\S.*)/),
    matching(/^(?:Error: |error: )?(expect\(.+\)\.\w.*)/),
    matching(/^\S+(?:\(\d+,\d+\):|:\d+:\d+ -) error [A-Z]*\d*:? ?\S/),
    matching(/^\S+:\d+(?::\d+)?: (?:fatal )?error: /),
    matching(/^\S+:\d+:\d+ - error: /),
    matching(/^(?:vet: )?(\S+\.go:\d+:\d+: .+)/),
    matching(/^error\[E\d+\]: /),
    matching(/^\d+:\d+ +error +\S/),
    matching(/^\[ERROR\] (\S+:\[\d+,\d+\] .+)/),
    matching(/^\S+:\d+:\d+: (?:[A-Z]+\d{3,4}|[CWEF]:) /),
    spaced(/^(\S+:\d+:\d+ (?:lint\/\S+|parse)) /, /^× (.+)/),
    spaced(/^● Test suite failed to run()$/, /^(.+)/),
    matching(/\bundefined reference to /),
    matching(/^panic: /),
    spaced(/^Failure\/Error: .+()/, /^(expected\b.*)/),
    matching(/^Failure\/Error: ./),
    (line, lines, index) => (/^[A-Z]+\d{3,4} /.test(line) && /^ *--> /.test(lines[index + 1] ?? "") ? line : undefined),
    goFailure,
    below(/^thread '.*panicked at .*:$/, 3),
    below(/^error: \|-$/, 3),
    below(/^\S+:\d+: Failure$/, 5),
    below(/^\w+#test_.* \[.+\]:$/, 2),
    below(/^Error Message:$/, 3),
  ],
  [thrown, matching(/^error: '(.+)'$/), matching(/^(?:[✘X] )?\[ERROR\] (?!Tests run|Failures:|Errors:)(\S.*)/)],
  [
    matching(/^(?:error|fatal|ERROR|CMake Error)\b.*: ?\S/),
    matching(/^\[[A-Z]+_[A-Z_]+\] (\S.*)/),
    matching(/^'(test timed out after .+)'$/),
    matching(/^npm error (Missing script: .+)/),
    matching(/^ESLint found too many warnings/),
    matching(/^Jest: .*threshold/),
    matching(/^FAIL (Required test coverage .*)/),
    matching(/^(?:FAILED|ERROR) \S+ - (.+)/),
    matching(/^✘ \[fail\]: (.+)/),
    matching(/^× (.+\.)$/),
    matching(/: (?:command )?not found$/),
  ],
];

export function firstError(lines: string[]): string | null {
  for (const finders of TIERS) {
    for (const [index, raw] of lines.entries()) {
      const line = raw.trim();
      if (line === "" || BANNER.test(line)) continue;
      for (const find of finders) {
        const found = find(line, lines, index)?.replace(/━+/g, "").replace(/\s+/g, " ").trim();
        if (found) return [...found].slice(0, MAX_LENGTH).join("");
      }
    }
  }
  return null;
}

/** True for a folder or file itself, and all beneath it. `src` does not hold `src2`. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === "." || path === folder || path.startsWith(`${folder}/`);

/** A pattern from a hand-edited file, spelled as stored paths are. */
export const tidyPattern = (pattern: string): string =>
  pattern
    .trim()
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/") || ".";

const GLOB = /[*?[{]/;

/** A test for the paths that some files, folders and globs cover. An empty list covers nothing. */
export async function pathMatcher(patterns: string[]): Promise<(path: string) => boolean> {
  const tidy = patterns.map(tidyPattern);
  const globs = tidy.filter((pattern) => GLOB.test(pattern));
  // Every pattern is also tried as a plain path, because `app/[id].tsx` is a file's name.
  const literal = (path: string) => tidy.some((pattern) => isWithin(path, pattern));
  if (globs.length === 0) return literal;
  const { default: picomatch } = await import("picomatch/posix.js");
  // Parentheses name route groups far more often than they group a pattern.
  const escaped = globs.map((glob) => glob.replace(/[()]/g, "\\$&"));
  const matches = picomatch([...escaped, ...escaped.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  return (path) => literal(path) || matches(path);
}

/** The entries of a write scope that allow edits. One that begins with `!` protects its paths. */
export const allowedBy = (scope: string[]): string[] => scope.filter((entry) => !entry.startsWith("!"));

export const protectedBy = (scope: string[]): string[] =>
  scope.flatMap((entry) => (entry[0] === "!" ? entry.slice(1) : []));

/** A test for the paths that may be edited. A scope that allows nothing by name allows all that it does not protect. */
export async function scopeMatcher(scope: string[]): Promise<(path: string) => boolean> {
  const allowed = allowedBy(scope);
  const [allows, protects] = await Promise.all([pathMatcher(allowed), pathMatcher(protectedBy(scope))]);
  return (path) => (allowed.length === 0 || allows(path)) && !protects(path);
}

/** The folder beneath which all of a pattern's matches lie. */
function baseOf(pattern: string): string {
  const parts = pattern.split("/");
  const firstGlob = parts.findIndex((part) => GLOB.test(part));
  return firstGlob < 0 ? pattern : parts.slice(0, firstGlob).join("/") || ".";
}

const namesOneFile = (pattern: string): boolean => !/[*?{]/.test(pattern) && /[^/]\.[a-z]\w*$/i.test(pattern);

/** Whether some path could lie both in a scope and in another's entry. Between globs it errs towards yes. */
export async function mayOverlap(scope: string[], entry: string): Promise<boolean> {
  const theirs = tidyPattern(entry);
  if (protectedBy(scope).some((path) => isWithin(theirs, path))) return false;
  for (const ours of allowedBy(scope).map(tidyPattern)) {
    if (!isWithin(baseOf(ours), baseOf(theirs)) && !isWithin(baseOf(theirs), baseOf(ours))) continue;
    const [file, other] = namesOneFile(ours) ? [ours, theirs] : [theirs, ours];
    if (!namesOneFile(file) || isWithin(other, file) || (await pathMatcher([other]))(file)) return true;
  }
  return false;
}

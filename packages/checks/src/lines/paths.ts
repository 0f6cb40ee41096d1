const MAX_PATH = 4096;
const TOP_LEVEL = /^(?:\$\(git rev-parse --show-toplevel\)|`git rev-parse --show-toplevel`)/;
const HERE = /^(?:\$PWD\b|\$\{PWD\}|\$\(pwd\))/;

/** An absolute path with `/` before each part; the file system's root is the empty string. */
export function normalPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.replace(/^[a-z]:/, (drive) => drive.toUpperCase()).split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.map((part) => `/${part}`).join("");
}

/** Where `cd target` leads. Null if the text does not tell. */
export function moveTo(from: string | null, target: string, root: string): string | null {
  const top = TOP_LEVEL.test(target);
  const path = target.replace(TOP_LEVEL, ".").replace(HERE, ".");
  if (/^~|[$`*?]/.test(path) || path.length + (from?.length ?? 0) > MAX_PATH) return null;
  if (/^(?:[A-Za-z]:)?[\\/]/.test(path)) return normalPath(path);
  if (from === null || (top && insideRoot(from, root) === null)) return null;
  return normalPath(`${top ? root : from}/${path}`);
}

/** Relative to the worktree, which is itself `.`. Null if outside. */
export function insideRoot(path: string | null, root: string): string | null {
  if (path === root) return ".";
  return path?.startsWith(`${root}/`) ? path.slice(root.length + 1) : null;
}

/** A program's name without its folder, version or Windows extension. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name
    .replace(/(?<=.)@[\w.^~-]{1,40}$/, "")
    .replace(/\.(?:exe|cmd|bat)$/i, "")
    .replace(/^(?:python|pypy)[\d.]*$|^py$/, "python");
}

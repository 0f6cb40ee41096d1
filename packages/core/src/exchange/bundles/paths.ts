import { OURS } from "../../base/redaction/fields.ts";

/** The fields, at any depth of an event, that hold paths or globs in the worktree. */
const PATH_FIELDS = new Set([
  "path",
  "paths",
  "dir",
  "files",
  "writeScope",
  "changed",
  "uncompared",
  "changedDuring",
  "addedDuring",
  "twins",
]);

/** Fields that hold one of our own words, which a user may also be called. */
const CHOICES = new Set("role lane assign status from to family outcome origin kind risk use how while".split(" "));

/** A name as the most forgiving file system reads it: any case, no invisible marks, no stream, no closing dot or space. */
const foldedName = (name: string): string =>
  name
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "")
    .replace(/:.*/s, "")
    .replace(/(?<![. ])[. ]+$/, "")
    .toLowerCase();

const GIT = /^(?:\.git|git~\d|\.agentpack-spool)$/;
const PACK = /^(?:\.agentpack|agentp~\d)$/;

/** False for a path that, on some system, leaves the worktree or enters git's folder or the pack. */
export function staysInside(path: string): boolean {
  if (/^(?:[\\/]|[a-z]:|~[\\/])|\0/i.test(path)) return false;
  const names = path.split(/[\\/]/).filter((name) => name !== "." && name !== "");
  return names.every((name, depth) => {
    const plain = foldedName(name);
    return !/^\.\. *$/.test(name) && !GIT.test(plain) && !(depth === 0 && PACK.test(plain));
  });
}

/** A path that a file may be written to has one spelling. */
export const isFilePath = (path: string): boolean =>
  path.length <= 4096 && staysInside(path) && !/(?:^|\/)\.?(?:\/|$)|[\\\p{Cc}]/u.test(path);

export const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** Whether a symbolic link points among the project's files. A `..` after a name could climb out of another link. */
export function linkStaysInside(path: string, target: string): boolean {
  const [, ups = "", rest = ""] = /^(?:\.\/)?((?:\.\.(?:\/|$))*)(.*)$/s.exec(target) ?? [];
  const depth = path.split("/").length - 1 - Math.ceil(ups.length / 3);
  return depth >= 0 && staysInside(rest) && !PACK.test(foldedName(rest.split("/")[0] ?? ""));
}

interface Edits {
  text(text: string): string;
  /** Undefined drops the path, and a list's item that it belongs to. */
  path(path: string, field: string): string | undefined;
}

/** A copy with each path and each text edited. Our own ids, hashes, times and words stay. */
export function editStrings<Value>(value: Value, edits: Edits, field = ""): Value {
  if (typeof value === "string") {
    if (OURS.has(field) || field === "ts" || (CHOICES.has(field) && /^[a-z-]{1,12}$/.test(value))) return value;
    return (PATH_FIELDS.has(field) ? edits.path(value, field) : edits.text(value)) as Value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => editStrings(item, edits, field));
    return items.filter((item, at) => item !== undefined && !(value[at]?.path && !item.path)) as Value;
  }
  const fields = Object.entries(value).map(([name, inner]) => [name, editStrings(inner, edits, name)]);
  return Object.fromEntries(fields.filter(([, inner]) => inner !== undefined));
}

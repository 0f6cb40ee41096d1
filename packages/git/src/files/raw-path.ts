import { isUtf8 } from "node:buffer";

/**
 * A path's bytes, one character each. File names need not be UTF-8, and in this form none is lost, and plain string
 * order is git's order.
 */
export type RawPath = string;

const NOT_ASCII = /[\u0080-\uffff]/;

export const toRaw = (text: string): RawPath => (NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text);

/** The path for people. In a name that is not UTF-8, each high byte shows as `\xNN`. */
export function toText(path: RawPath): string {
  if (!NOT_ASCII.test(path)) return path;
  const bytes = Buffer.from(path, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  if (path.includes("/")) return path.split("/").map(toText).join("/");
  return path.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

/** What `node:fs` needs to reach `path` under `root`. */
export const onDisk = (root: string, path: RawPath): string | Buffer =>
  NOT_ASCII.test(path) ? Buffer.from(`${toRaw(root)}/${path}`, "latin1") : `${root}/${path}`;

export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : a.path > b.path ? 1 : 0;

/** The folders that hold `path`, outermost first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

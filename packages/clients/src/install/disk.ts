import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Unreadable } from "./parts.ts";

export type Encoding = "utf8" | "utf16le" | "utf16be";

export function encode(text: string, encoding: Encoding): Buffer {
  return encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding);
}

/** A file's text, with its byte order mark. Encoding it again gives the same bytes. */
export function readText(file: string): { text: string | null; encoding: Encoding } {
  if (!existsSync(file)) return { text: null, encoding: "utf8" };
  if (!lstatSync(realpathSync(file)).isFile()) throw new Unreadable("is not a file");
  const bytes = readFileSync(file);
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  const encoding = mark === "fffe" ? "utf16le" : mark === "feff" ? "utf16be" : "utf8";
  const text = encoding === "utf16be" ? Buffer.from(bytes).swap16().toString("utf16le") : bytes.toString(encoding);
  if (!encode(text, encoding).equals(bytes)) throw new Unreadable("is neither UTF-8 nor UTF-16");
  return { text, encoding };
}

/** Where a write to this path would land, through links, whether or not the file exists. */
export function landing(path: string, depth = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = landing(dirname(path), depth);
  const at = join(folder, basename(path));
  if (existsSync(folder) && !lstatSync(folder).isDirectory()) throw new Unreadable("lies under a file");
  if (!lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink()) return at;
  if (depth > 16) throw new Unreadable("is a link that leads in a circle");
  return landing(resolve(folder, readlinkSync(at)), depth + 1);
}

/** The path from a folder, with `/`, or null if it is not inside. */
export function inside(folder: string, path: string): string | null {
  const steps = relative(folder, path).split(sep);
  return steps[0] === ".." || steps[0] === "" || isAbsolute(steps.join(sep)) ? null : steps.join("/");
}

/** The folders that must be made for a file, outermost first. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

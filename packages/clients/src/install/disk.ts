import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Encoding, encodingOf, exactText } from "@agentpack/core/internal";
import { Unreadable } from "./parts.ts";

/** A file's text, with its byte order mark. Encoding it again gives the same bytes. */
export function readText(file: string): { text: string | null; encoding: Encoding } {
  if (!existsSync(file)) return { text: null, encoding: "utf-8" };
  if (!lstatSync(realpathSync(file)).isFile()) throw new Unreadable("is not a file");
  const bytes = readFileSync(file);
  const text = exactText(bytes);
  if (text === null) throw new Unreadable("is neither UTF-8 nor UTF-16");
  return { text, encoding: encodingOf(bytes) };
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

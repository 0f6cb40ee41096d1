import { existsSync, readdirSync } from "node:fs";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { foldersAbove, onDisk, type RawPath, toRaw, toText } from "../files/raw-path.ts";
import { within } from "../files/resolve.ts";
import { statOf } from "./disk.ts";

/** A name as the most forgiving file system reads it: any case, no invisible marks, no stream, no closing dot or space. */
const folded = (name: RawPath) =>
  toText(name)
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "")
    .replace(/:.*/s, "")
    .replace(/[. ]+$/, "")
    .toLowerCase();

const NEVER = /^(?:\.git|git~\d|\.agentpack-spool)$/;
const PACK = /^(?:\.agentpack|agentp~\d)$/;
/** Names that Windows refuses, reads as another, or keeps for a device. */
const NOT_ON_WINDOWS = /[\\:<>"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)/i;

/** A test for paths that leave the worktree, or lead into git's folder or a pack. A snapshot is not trusted on this. */
export function reservedIn(place: Place): (path: RawPath) => boolean {
  const ours = [place.packDir, place.git?.dir, place.git?.commonDir].flatMap((dir) => {
    const inside = dir && within(place.root, dir);
    return inside ? [`${toRaw(inside).split("/").map(folded).join("/")}/`] : [];
  });
  return (path) => {
    const names = path.split("/");
    if (names.some((name) => name === "" || name === "." || name === "..")) return true;
    if (process.platform === "win32" && NOT_ON_WINDOWS.test(path)) return true;
    const plain = names.map(folded);
    const inUse = (depth: number) =>
      existsSync(onDisk(place.root, `${names.slice(0, depth + 1).join("/")}/shadow.git`));
    if (plain.some((name, depth) => NEVER.test(name) || (PACK.test(name) && (depth === 0 || inUse(depth)))))
      return true;
    return ours.some((folder) => `${plain.join("/")}/`.startsWith(folder));
  };
}

/** A test for whether a new file has room, once the `removed` files are gone. It asks the disk, which hides nothing. */
export function roomAfter(root: string, removed: RawPath[]): (path: RawPath) => boolean {
  const caseless = (path: RawPath) => toText(path).normalize().toLowerCase();
  const exact = new Set(removed);
  const spellings = new Map(removed.map((path) => [caseless(path), path]));

  /** Where case does not count, the file may go under another spelling. */
  function goes(path: RawPath): boolean {
    if (exact.has(path)) return true;
    const other = spellings.get(caseless(path));
    if (other === undefined || statOf(root, other)?.ino !== statOf(root, path)?.ino) return false;
    const cut = path.lastIndexOf("/") + 1;
    const listed = readdirSync(onDisk(root, path.slice(0, cut)), "latin1").includes(path.slice(cut));
    return !listed || !other.startsWith(path.slice(0, cut));
  }

  function clears(path: RawPath): boolean {
    const stats = statOf(root, path);
    if (!stats?.isDirectory()) return !stats || goes(path);
    return readdirSync(onDisk(root, path), "latin1").every((name) => clears(`${path}/${name}`));
  }

  function hasRoom(path: RawPath): boolean {
    const firstOther = foldersAbove(path).find((folder) => !statOf(root, folder)?.isDirectory());
    return clears(firstOther ?? path);
  }

  return (path) => attempt(() => hasRoom(path)) ?? false;
}

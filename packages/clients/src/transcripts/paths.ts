import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, resolve, sep, win32 } from "node:path";
import { attempt } from "@agentpack/core/internal";

/** A transcript's paths follow the machine that wrote it, not this one. */
const flavour = (dir: string): typeof posix => (/^(?:[a-z]:[\\/]|\\\\)/i.test(dir) ? win32 : posix);

function plain(path: string): string {
  if (!path.startsWith("file://")) return path.replace(/^\\\\\?\\(?=[a-z]:)/i, "");
  const rest = path.slice("file://".length).replace(/^\/(?=[a-z]:)/i, "");
  return attempt(() => decodeURIComponent(rest)) ?? rest;
}

/** A path, or a `file:` address, as seen from a folder of the same machine. */
export function absolute(dir: string, path: string): string {
  const [from, to] = [plain(dir), plain(path)];
  return flavour(to).isAbsolute(to) ? to : flavour(from).join(from, to);
}

/** The path from `top` with forward slashes, `.` for `top` itself, or null if it lies outside. */
function within(top: string, path: string): string | null {
  const style = flavour(top);
  if (style !== flavour(path) || !style.isAbsolute(path) || path.includes("\0")) return null;
  const below = style.relative(top, path);
  const parts = below.split(style.sep);
  return parts[0] === ".." || style.isAbsolute(below) ? null : parts.join("/") || ".";
}

/** With links resolved, as far as the folder still exists. */
function real(dir: string): string {
  try {
    return realpathSync.native(dir);
  } catch {
    return dirname(dir) === dir ? dir : join(real(dirname(dir)), relative(dirname(dir), dir));
  }
}

/** The way down from the worktree's top to `cwd`, or null if that is elsewhere, or in a checkout nested in this one. */
export function subfolder(root: string, cwd: string): string[] | null {
  if (!isAbsolute(cwd)) return null;
  const below = relative(real(root), real(resolve(cwd)));
  const parts = below ? below.split(sep) : [];
  if (parts[0] === ".." || isAbsolute(below)) return null;
  // Claude Code's own worktrees are usually gone by the time that their chats are looked at.
  if (parts[0] === ".claude" && parts[1] === "worktrees") return null;
  return parts.some((_, index) => existsSync(join(root, ...parts.slice(0, index + 1), ".git"))) ? null : parts;
}

/** Turns the paths of a chat that began in `cwd` into paths of the worktree at `root`. Null for those outside. */
export function relocator(root: string, cwd: string): (path: string) => string | null {
  const parts = subfolder(root, cwd);
  if (!parts) return (path) => within(cwd, path);
  const top = resolve(cwd, ...parts.map(() => ".."));
  // The chat may have reached the worktree, or only its subfolder, through a link.
  const tops = real(top) === real(root) ? [root, top] : [root];
  return (path) => {
    const near = within(cwd, path);
    if (near !== null) return posix.join(...parts, near);
    return tops.map((dir) => within(dir, path)).find((found) => found !== null) ?? null;
  };
}

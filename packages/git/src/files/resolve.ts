import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { AgentpackError, type Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";

const MAX_LINKS = 40;
const RESERVED = /^\.agentpack(?:-spool)?(?:\/|$)|(?:^|\/)\.git(?:\/|$)/i;

/** True for a worktree path in git's own folder, the pack or its spool. */
export const isReserved = (path: string): boolean => RESERVED.test(path);

/** `path` relative to `folder` with `/`, empty for the folder itself, or null if it lies elsewhere. */
export function within(folder: string, path: string): string | null {
  if (path !== folder && !path.startsWith(folder.endsWith(sep) ? folder : folder + sep)) return null;
  const inside = path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1);
  return sep === "/" ? inside : inside.replaceAll(sep, "/");
}

/** Where a path leads, also if its end, or the target of a link on the way, does not exist yet. */
function destination(path: string, budget = { links: MAX_LINKS }): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const folder = destination(dirname(path), budget);
  const here = join(folder, basename(path));
  try {
    const target = readlinkSync(here);
    // Not `join`: it would fold a `..` that follows another link.
    return budget.links-- > 0 ? destination(isAbsolute(target) ? target : folder + sep + target, budget) : here;
  } catch {
    return here;
  }
}

function outside(place: Place, typed: string, why = "lies outside the worktree"): AgentpackError {
  return new AgentpackError(
    "outside-worktree",
    `${typed} ${why}.`,
    `Name one of the project's files in ${place.root}.`,
  );
}

/** The usual case: the path exists, and is spelled as the system spells it. Then there is nothing to work out. */
function plainLocation(place: Place, path: string): string | null {
  const absolute = place.root + sep + (path.endsWith("/") ? path.slice(0, -1) : path);
  return attempt(() => realpathSync.native(absolute)) === absolute ? absolute : null;
}

/** The real location of a worktree path. Throws `outside-worktree` unless it is among the project's files. */
export function confine(place: Place, path: string, typed: string = path): string {
  const plain = plainLocation(place, path);
  const absolute = plain ?? resolve(place.root, path);
  if (isAbsolute(path) || within(place.root, absolute) === null) throw outside(place, typed);
  const real = plain ?? destination(absolute);
  const inside = within(place.root, real);
  if (inside === null) throw outside(place, typed, "leads out of the worktree through a symbolic link");
  const ours = [place.packDir, place.git?.commonDir].some(
    (folder) => folder && within(place.root, folder) && within(folder, real) !== null,
  );
  if (ours || isReserved(path) || isReserved(inside)) throw outside(place, typed, "belongs to git or to the pack");
  return real;
}

/** Finds the worktree behind another spelling of its location, such as `/tmp` for `/private/tmp`. */
function throughAlias(root: string, absolute: string): string | null {
  let found: string | null = null;
  for (let prefix = absolute; prefix !== dirname(prefix); prefix = dirname(prefix)) {
    const real = destination(prefix);
    if (within(root, real) !== null) found = within(root, join(real, relative(prefix, absolute)));
  }
  return found;
}

/** On macOS and Windows, `SRC/Pay.ts` opens `src/pay.ts`. Scopes and records must know a file by one name. */
function isRespelling(path: string, real: string): boolean {
  const folded = (text: string) => text.normalize().toLowerCase();
  return process.platform !== "linux" && folded(path) === folded(real);
}

export function resolvePath(place: Place, typed: string): string {
  if (typed === "" || typed.includes("\0")) {
    const problem = typed === "" ? "The path is empty." : "The path holds a NUL character.";
    throw new AgentpackError("invalid-input", problem, "Give a path such as src/index.ts.");
  }
  const slashed = typed.replaceAll("\\", "/");
  if (sep === "/" && /^[a-z]:\//i.test(slashed)) throw outside(place, typed);
  const absolute = resolve(place.cwd, slashed);
  const path = within(place.root, absolute) ?? throughAlias(place.root, absolute);
  if (path === null) throw outside(place, typed);
  const real = within(place.root, confine(place, path, typed));
  return (real && isRespelling(path, real) ? real : path) || ".";
}

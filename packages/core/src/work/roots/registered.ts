import type { Finding } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { Config } from "../../model/config.ts";

/** Another project's pack, which the user registered. */
export interface Root {
  name: string;
  /** As it stands in the settings. */
  path: string;
}

/** A root, and why it cannot be read, if so. */
export interface ListedRoot extends Root {
  /** Why it cannot be read now, or null. */
  problem: Finding | null;
}

export const folderName = (path: string): string =>
  path.split(/[\\/]/).findLast((part) => !["", ".", "..", ".git", ".agentpack"].includes(part)) ?? path;

/** In the order of the settings. */
export function rootsIn(setting: Config["roots"]): Root[] {
  if (!Array.isArray(setting)) return Object.entries(setting ?? {}).map(([name, path]) => ({ name, path }));
  return setting
    .map((entry) => (typeof entry === "string" ? { path: entry, name: undefined } : entry))
    .map(({ name, path }) => ({ name: name ?? folderName(path), path }));
}

export function resolveFrom(base: string, typed: string): string {
  const path = typed.replaceAll("\\", "/");
  return /^(?:(?:[a-z]:)?\/|~(?:\/|$))/i.test(path) ? path : `${base}/${path}`;
}

/** A relative path in the settings starts at the folder that holds the pack, so all worktrees read it alike. */
export const folderOf = ({ store }: Context, { path }: Root): string =>
  resolveFrom(`${store.folder ?? store.location}/..`, path);

import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { attempt } from "@agentpack/core/internal";

/** The texts of these files in the folders above `root`, and in those where programs keep the user's settings. */
export function outerSettings(root: string, paths: string[]): string[] {
  const { XDG_CONFIG_HOME, APPDATA, LOCALAPPDATA } = process.env;
  const inHome = ["", ".config", "Library/Preferences", "Library/Application Support"].map((at) => join(homedir(), at));
  const folders = [...inHome, ...[XDG_CONFIG_HOME, APPDATA, LOCALAPPDATA].flatMap((folder) => folder || [])];
  for (let at = root; at !== dirname(at); at = dirname(at)) folders.push(dirname(at));
  return [...new Set(folders.flatMap((folder) => paths.map((path) => resolve(folder, path))))].flatMap((file) => {
    return (
      attempt(() => (statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : null)) ?? []
    );
  });
}

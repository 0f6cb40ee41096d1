import { join } from "node:path";
import { foldersAbove, type RawPath, toRaw, toText } from "../files/raw-path.ts";
import { git, records } from "../repository/native.ts";

/** One repository's view of its paths, which are relative to its top. */
export interface IgnoreRules {
  /** Whether a rule matches the path itself. Asked only about paths whose folder is not ignored. */
  matches(path: RawPath, isFolder: boolean): boolean;
  /** Paths that are tracked although a rule covers them. */
  tracked: ReadonlySet<RawPath>;
  /** The folders above those. */
  holdTracked: ReadonlySet<RawPath>;
}

const LIST_IGNORED = ["ls-files", "-z", "-t", "--others", "--ignored", "--exclude-standard", "--directory"];

const untrackedIn = (listing: string[]) => listing.filter((line) => line[0] === "?").map((line) => line.slice(2));

/** On macOS git prints `é` as one character, while the disk may list it as two. */
function spellings(output: string): RawPath[] {
  const listing = records(output);
  if (process.platform !== "darwin") return listing;
  return [...new Set([...listing, ...listing.map((line) => toRaw(toText(line).normalize("NFD")))])];
}

async function askGit(root: string, gitDir: string): Promise<IgnoreRules | null> {
  const output = await git(root, [...LIST_IGNORED, "--cached"]);
  if (output === null) return null;
  let listing = spellings(output);
  const tracked = new Set(listing.filter((line) => line[0] !== "?").map((line) => line.slice(2)));
  const holdTracked = new Set([...tracked].flatMap(foldersAbove));
  if (holdTracked.size > 0) {
    // Git never calls a folder ignored while it tracks something inside. Without an index it goes by the rules alone.
    const byRules = await git(root, LIST_IGNORED, { GIT_INDEX_FILE: join(gitDir, "agentpack-absent-index") });
    if (byRules !== null) listing = spellings(byRules);
  }
  const ignored = new Set(untrackedIn(listing));
  // Git also lists a folder that merely holds nothing but ignored files. It then lists those too, which gives it away.
  for (const path of [...ignored]) {
    for (const folder of foldersAbove(path.replace(/\/$/, ""))) ignored.delete(`${folder}/`);
  }
  return { matches: (path, isFolder) => ignored.has(isFolder ? `${path}/` : path), tracked, holdTracked };
}

/** Native git's answer where it gives one, and else our own reading of the ignore files. */
export async function ignoreRules(
  root: string,
  folders: { dir: string; commonDir: string } | null,
): Promise<IgnoreRules> {
  const native = folders && (await askGit(root, folders.dir));
  if (native) return native;
  const { readIgnoreFiles } = await import("./ignore-files.ts");
  return { matches: readIgnoreFiles(root, folders?.commonDir), tracked: new Set(), holdTracked: new Set() };
}

import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { chunksOf, openRegular } from "../files/chunks.ts";
import { foldersAbove, onDisk, type RawPath, toText } from "../files/raw-path.ts";

const noRules = () => ignore({ ignorecase: false, allowRelativePaths: true });

function linesOf(file: string | Buffer): string[] {
  try {
    const open = openRegular(file);
    const text = open ? Buffer.concat([...chunksOf(open)]).toString() : "";
    return text.replace(/^\uFEFF/, "").split(/\r?\n/);
  } catch {
    return [];
  }
}

/** A rule from `folder`'s own ignore file, spelled so that it means the same from the top. */
function fromTop(folder: string, line: string): string {
  if (line.trim() === "" || line.startsWith("#")) return "";
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const anchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${negation}/${folder.replace(/[\\*?[\]]/g, "\\$&")}/${anchored ? "" : "**/"}${pattern.replace(/^\//, "")}`;
}

/** Ignore rules without git: `info/exclude`, then each `.gitignore` on the way down. The last match decides. */
export function readIgnoreFiles(root: string, commonDir?: string): (path: RawPath, isFolder: boolean) => boolean {
  const top = noRules()
    .add(commonDir ? linesOf(join(commonDir, "info", "exclude")) : [])
    .add(linesOf(join(root, ".gitignore")));
  const known = new Map<RawPath, Ignore>();

  function rulesAbove(path: RawPath): Ignore {
    const folder = foldersAbove(path).at(-1);
    if (folder === undefined) return top;
    let rules = known.get(folder);
    if (!rules) {
      const own = linesOf(onDisk(root, `${folder}/.gitignore`)).map((line) => fromTop(toText(folder), line));
      rules = own.length > 0 ? noRules().add(rulesAbove(folder)).add(own) : rulesAbove(folder);
      known.set(folder, rules);
    }
    return rules;
  }

  return (path, isFolder) => rulesAbove(path).ignores(toText(path) + (isFolder ? "/" : ""));
}

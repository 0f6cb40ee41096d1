import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installedFiles } from "./installed.mjs";
import { commitAll, sourceFiles } from "./tree.mjs";

const FILES = 50_000;

/** A large committed worktree, and native git's way to snapshot it into a separate repository. */
export function largeTree(sandbox) {
  const { root, git, limited } = sandbox;
  const sources = sourceFiles(installedFiles());
  let bytes = 0;
  for (let index = 0; index < FILES; index++) {
    const { from, path } = sources[index % sources.length];
    const target = join(root, `copy-${Math.floor(index / sources.length)}`, path);
    // No two files are alike, so no object is shared.
    const content = Buffer.concat([readFileSync(from), Buffer.from(`\n// ${index}\n`)]);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    bytes += content.length;
  }
  const paths = commitAll(sandbox, FILES);
  // As in a clone. It also leaves git's index newer than every file.
  git("-c", "pack.window=0", "repack", "-adq");
  git("status", "--short");

  const separate = join(root, "..", "separate.git");
  const script = `export GIT_DIR="$1" GIT_WORK_TREE=. && git add -A &&
    git -c user.name=bench -c user.email=bench@example.invalid commit-tree -m Snapshot "$(git write-tree)"`;
  return {
    description: `${FILES.toLocaleString("en")} files, ${(bytes / 1e6).toFixed(0)} MB, at most 256 open files`,
    paths,
    /** Gives both sides an empty store. */
    async startOver() {
      for (const dir of [separate, join(root, ".agentpack")]) rmSync(dir, { recursive: true, force: true });
      git("init", "--bare", separate);
      await sandbox.agentpack("init", "--gitignore", "local");
      writeFileSync(join(separate, "info", "exclude"), ".agentpack/\n");
    },
    nativeSnapshot: () => limited("sh", "-c", script, "sh", separate),
    /** The tree of files in native git's snapshot, and in ours. */
    treesOf: (commit, snapshot) => [
      git(`--git-dir=${separate}`, "rev-parse", `${commit}^{tree}`),
      git("--git-dir=.agentpack/shadow.git", "rev-parse", `${snapshot}:files`),
    ],
  };
}

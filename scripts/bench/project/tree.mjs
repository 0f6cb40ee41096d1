import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE = /\.(?:[cm]?[jt]s|json|md)$/;
/** Anything larger is a bundle or a data table, which few repositories track. */
const MAX_BYTES = 256 * 1024;

export const sourceFiles = (installed) =>
  installed.filter(({ from }) => SOURCE.test(from) && statSync(from).size <= MAX_BYTES);

/** Commits `count` installed files as a new repository. */
export function commitTree({ root, git }, installed, count) {
  const files = sourceFiles(installed).slice(0, count);
  let bytes = 0;
  for (const { from, path } of files) {
    const content = readFileSync(from);
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
    bytes += content.length;
  }
  return { paths: commitAll({ git }, count), bytes };
}

/** Makes a repository of the `count` files in the folder, and lists them. */
export function commitAll({ git }, count) {
  git("init", "-b", "main");
  // Git reads every file again on each status while they are as new as its index, which no lived-in project is.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  git("add", "-A");
  // No housekeeping in the background while we measure.
  git("-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "Import");
  const paths = git("ls-files", "-z").split("\0").filter(Boolean);
  assert.equal(paths.length, count, `the installed packages gave ${paths.length} of ${count} files`);
  return paths;
}

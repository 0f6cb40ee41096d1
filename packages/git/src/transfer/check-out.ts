import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Place, Sync } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { git, records, runGit } from "../repository/native.ts";
import { accessEnvironment } from "./address.ts";
import { linesOf, must, usualRemote } from "./commits.ts";

export const checkOuts = (
  place: Place,
  root: string = place.root,
): Pick<Sync, "branch" | "isAncestor" | "differing" | "halfStaged" | "checkOut"> => ({
  async branch(name) {
    const ref = `refs/heads/${name}`;
    const listed = await must(root, ["for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", ref]);
    const [, tip, ...words] =
      linesOf(listed)
        .find((line) => line.startsWith(`${ref} `))
        ?.split(" ") ?? [];
    const path = words.join(" ");
    return tip ? { tip, elsewhere: path !== "" && resolve(path) !== root } : null;
  },
  isAncestor: async (commit, of) => (await runGit(root, ["merge-base", "--is-ancestor", commit, of])).ok,
  async differing(commit) {
    const born = await git(root, ["rev-parse", "--quiet", "--verify", "HEAD"]);
    const [command, ...from] = born ? ["diff-tree", "HEAD"] : ["ls-tree"];
    return records(await must(root, [command as string, "-r", "-z", "--name-only", ...from, commit])).map(toText);
  },
  async halfStaged() {
    const status = records(await must(root, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"]));
    return status.filter((line) => /^\S\S/.test(line)).map((line) => toText(line.slice(3)));
  },
  async checkOut(discard, to) {
    const list = (files: typeof discard) => files.map(({ path }) => `${path}\0`).join("");
    if (discard.length > 0) {
      await must(root, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], list(discard));
      for (const { path, committed } of discard) if (!committed) rmSync(join(root, path), { force: true });
      await must(
        root,
        ["checkout-index", "-u", "-f", "-z", "--stdin"],
        list(discard.filter(({ committed }) => committed)),
      );
    }
    if (!to) return;
    // A partial clone and LFS fetch as they check out.
    const env = { ...(await accessEnvironment(place)), GIT_NO_LAZY_FETCH: "0" };
    const where = to.branch ? ["--no-track", "-C", to.branch] : ["--detach"];
    await must(root, ["switch", "--quiet", "--no-overwrite-ignore", ...where, to.head], undefined, env);
    const remote = await usualRemote(place);
    // As `git switch` would for a branch that the remote has. It fails for any other.
    if (to.branch && remote && !(await git(root, ["config", `branch.${to.branch}.merge`])))
      await runGit(root, ["branch", "--quiet", `--set-upstream-to=${remote}/${to.branch}`]);
  },
});

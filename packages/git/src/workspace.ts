import { relative, sep } from "node:path";
import type { Place, Workspace } from "@agentpack/core";
import { restorer } from "./restore/part.ts";
import { entriesIn, envFiles } from "./runner/env-files.ts";
import { outerSettings } from "./runner/outer-settings.ts";
import { leased, storage } from "./storage/part.ts";
import { remotes, sync, transfer } from "./transfer/part.ts";

/** The worktree at `place`. Making one does no I/O, and each part is loaded when it is first used. */
export function gitWorkspace(place: Place): Workspace {
  return {
    root: place.root,
    dir: relative(place.root, place.cwd).split(sep).join("/") || ".",
    repository: {
      head: async () => (await import("./repository/head.ts")).readHead(place),
      state: async () => (await import("./observe.ts")).readState(place),
      commitsSince: async (from) => (await import("./repository/commits.ts")).commitsSince(place, from),
      historySince: async (start) => (await import("./observe.ts")).historySince(place, start),
      branchFate: async (start) => (await import("./repository/branch-fate.ts")).branchFate(place, start),
      fork: async (...request) => (place.git ? (await import("./repository/fork.ts")).forkOf(place, ...request) : null),
      pathsBeside: async (path, head) => (await import("./repository/beside.ts")).pathsBeside(place, path, head),
      livingElsewhere: async (paths) => (await import("./repository/elsewhere.ts")).livingElsewhere(place, paths),
      wasRenamed: async (...request) => (await import("./repository/elsewhere.ts")).wasRenamed(place, ...request),
      blame: async (...request) => (await import("./repository/blame.ts")).blame(place, ...request),
      staged: async () => (await import("./repository/staged.ts")).stagedPaths(place),
      addWorktree: (name) =>
        leased(place, async () => (await import("./repository/worktree.ts")).addWorktree(place, name)),
    },
    files: {
      resolve: async (typed) => (await import("./files/resolve.ts")).resolvePath(place, typed),
      read: async (path) => (await import("./files/read.ts")).readFile(place, path),
      digest: async (paths) => (await import("./observe.ts")).digestFiles(place, paths),
      touchedSince: async (paths, ts) => (await import("./files/touched.ts")).touchedSince(place, paths, ts),
      installed: async (dir) => (await import("./files/installed.ts")).installedFor(place, dir),
      async scan() {
        const scan = await (await import("./observe.ts")).scan(place);
        return { ...scan, save: () => leased(place, scan.save).catch(() => false) };
      },
    },
    snapshots: {
      take: async (options) =>
        (await import("./storage/pins.ts")).takePinned(place, async () =>
          (await import("./snapshots/take.ts")).takeSnapshot(place, options),
        ),
      amend: async (...request) => (await import("./snapshots/amend.ts")).amendSnapshot(place, ...request),
      keepFile: async (path, bytes) => {
        const [{ takePinned }, { keepFiles }] = [
          await import("./storage/pins.ts"),
          await import("./snapshots/keep-file.ts"),
        ];
        return (await takePinned(place, () => keepFiles(place, [{ path, bytes }]))).id;
      },
      hunksSince: async (...request) => (await import("./snapshots/file-hunks.ts")).hunksSince(place, ...request),
      diff: (from, to, options) =>
        leased(place, async () => (await import("./snapshots/diff.ts")).diffSnapshots(place, from, to, options)),
      diffFromCommit: (commit, to, options) =>
        leased(place, async () => (await import("./snapshots/diff.ts")).diffSnapshots(place, { commit }, to, options)),
    },
    restorer: restorer(place),
    storage: storage(place),
    transfer: transfer(place),
    remotes: remotes(place),
    sync: place.git ? sync(place) : undefined,
    runner: {
      run: async (request) => (await import("./runner/run.ts")).run(place.cwd, request),
      environment: () => ({ ...process.env }),
      envFiles: () => envFiles(place),
      outerSettings: (paths) => outerSettings(place.root, paths),
      topFolders: () => entriesIn("/").flatMap((entry) => (entry.isFile() ? [] : entry.name)),
    },
  };
}

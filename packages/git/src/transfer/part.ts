import type { Place, Remotes, Sync, Transfer } from "@agentpack/core";
import { leased } from "../storage/part.ts";

export function transfer(place: Place): Transfer {
  return {
    ignored: async (paths) => (await import("./ignored.ts")).ignoredAmong(place, paths),
    versions: async (paths) => (await import("./versions.ts")).versionsOf(place, paths),
    treeOf: async (commit) => (await import("./versions.ts")).treeOf(place, commit),
    read: async (path) => (await import("./versions.ts")).contentOf(place, path),
    async stage(files) {
      const { takePinned } = await import("../storage/pins.ts");
      const { keepFiles } = await import("../snapshots/keep-file.ts");
      return (await takePinned(place, () => keepFiles(place, files))).id;
    },
    readManifests: async (fingerprints) => (await import("./manifests.ts")).readManifests(place, fingerprints),
    keepManifests: (trees) => leased(place, async () => (await import("./manifests.ts")).keepManifests(place, trees)),
  };
}

export function sync(place: Place): Sync {
  const commits = () => import("./commits.ts");
  const tree = async () => (await import("./check-out.ts")).checkOuts(place);
  return {
    use: async (...request) => (await import("./shelves.ts")).useShelves(place)(...request),
    usualRemote: async () => (await commits()).usualRemote(place),
    unpushed: async () => (await commits()).unpushed(place),
    bring: async (...request) => (await commits()).bring(place, ...request),
    isMerged: async (commit) => (await commits()).isMerged(place, commit),
    branch: async (name) => (await tree()).branch(name),
    isAncestor: async (...request) => (await tree()).isAncestor(...request),
    differing: async (commit) => (await tree()).differing(commit),
    halfStaged: async () => (await tree()).halfStaged(),
    checkOut: async (...request) => (await tree()).checkOut(...request),
  };
}

export const remotes = (place: Place): Remotes => ({
  use: async (...request) => (await import("./remote.ts")).useRemote(place, ...request),
});

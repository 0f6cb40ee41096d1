import type { Place } from "@agentpack/core";
import type { Remotes, Transfer } from "@agentpack/core/internal";

export function transfer(place: Place): Transfer {
  const leased = async <T>(work: () => Promise<T>) => (await import("../storage/lease.ts")).withLease(place, work);
  return {
    ignored: async (paths) => (await import("./ignored.ts")).ignoredAmong(place, paths),
    versions: async (paths) => (await import("./versions.ts")).versionsOf(place, paths),
    headTree: async () => (await import("./versions.ts")).headTree(place),
    read: async (path) => (await import("./versions.ts")).contentOf(place, path),
    async stage(files) {
      const { takePinned } = await import("../storage/pins.ts");
      const { keepFiles } = await import("../snapshots/keep-file.ts");
      return (await takePinned(place, () => keepFiles(place, files))).id;
    },
    readManifests: async (fingerprints) => (await import("./manifests.ts")).readManifests(place, fingerprints),
    keepManifests: (trees) => leased(async () => (await import("./manifests.ts")).keepManifests(place, trees)),
  };
}

export const remotes = (place: Place): Remotes => ({
  unpushed: async () => (await import("./commits.ts")).countUnpushed(place),
  use: async (...request) => (await import("./remote.ts")).useRemote(place, ...request),
});

import type { Place, SnapshotStorage } from "@agentpack/core";

export const storage = (_place: Place): SnapshotStorage => ({});

export type SnapshotStorage = Record<never, never>;

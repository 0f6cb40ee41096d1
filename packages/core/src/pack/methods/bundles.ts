import type { BundleImport } from "../../exchange/bundles/import.ts";
import type { BundleSummary } from "../../exchange/bundles/summary.ts";
import type { ImportedMarkdown } from "../../exchange/markdown/import.ts";
import type { Continued } from "../../exchange/sync/continue.ts";
import type { Synced } from "../../exchange/sync/sync.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface BundleMethods {
  /** The task as one file. The same state gives the same bytes. */
  exportBundle(input?: Input<"exportBundle">): Promise<{ bytes: Uint8Array; bundle: BundleSummary }>;
  /** Merges a bundle into the pack: all of it, or nothing. */
  importBundle(input: Input<"importBundle">): Promise<BundleImport>;
  /** Merges the task into the bundle that a git remote holds. `pushed` is false if it had all of it. */
  pushBundle(input: Input<"pushBundle">): Promise<{ taskId: string; ref: string; pushed: boolean }>;
  pullBundle(input: Input<"pullBundle">): Promise<{ written: boolean; imports: BundleImport[] }>;
  /** Fetches other clones' open work, and sends this one's. It changes none of the user's files. */
  sync(input?: Input<"sync">): Promise<Synced>;
  /** Resolves when a chat's turn is over. It syncs with `sync.remote` meanwhile, and if the chat's client dies. */
  syncDuring(input: Input<"syncDuring">): Promise<{ died: boolean }>;
  /** Takes up the latest work, with its branch, commits and changes where it comes from another clone. */
  continueWork(input?: Input<"continueWork">): Promise<Continued>;
  /** Takes in an exported resume or hand-written handoff notes. Importing them again adds only what is new. */
  importMarkdown(input: Input<"importMarkdown">): Promise<ImportedMarkdown>;
}

export const bundleUseCases: UseCases<BundleMethods> = {
  exportBundle: async () => (await import("../../exchange/bundles/export.ts")).exportBundle,
  importBundle: async () => (await import("../../exchange/bundles/import.ts")).importBundle,
  pushBundle: async () => (await import("../../exchange/bundles/push.ts")).pushBundle,
  pullBundle: async () => (await import("../../exchange/bundles/pull.ts")).pullBundle,
  sync: async () => (await import("../../exchange/sync/sync.ts")).sync,
  syncDuring: async () => (await import("../../exchange/sync/sync.ts")).syncDuring,
  continueWork: async () => (await import("../../exchange/sync/continue.ts")).continueWork,
  importMarkdown: async () => (await import("../../exchange/markdown/import.ts")).importMarkdown,
};

/** Checks a bundle as an import would, and says what it holds. It needs no pack. */
export const inspectBundle = async (bytes: Uint8Array): Promise<BundleSummary> =>
  (await import("../../exchange/bundles/summary.ts")).inspect(bytes);

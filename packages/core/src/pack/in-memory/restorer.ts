import { AgentpackError } from "../../base/error.ts";
import { oneAtATime } from "../../base/one-at-a-time.ts";
import type { LeftAlone, RestoredFile, Restorer } from "../../model/ports/restorer.ts";
import type { SkippedFile, SnapshotOptions } from "../../model/ports/workspace.ts";

interface Content<File> {
  held: Map<string, File>;
  skipped: SkippedFile[];
}

/** Restores into `tree`. In memory nothing is ignored, and nothing stops midway. */
export function memoryRestorer<File extends { hash: string }>(
  tree: Map<string, File>,
  capture: (options: SnapshotOptions) => Content<File>,
  stored: (id: string) => Content<File>,
): Restorer {
  const changedBy = new Map<string, string[]>();

  return {
    async plan(snapshot, options) {
      const [then, now] = [stored(snapshot), capture(options)];
      const reasons = new Map<string, LeftAlone["reason"]>(then.skipped.map(({ path }) => [path, "not-in-checkpoint"]));
      for (const { path, reason } of now.skipped) reasons.set(path, reason);
      const paths = options.undoes
        ? (changedBy.get(options.undoes) ?? [])
        : [...new Set([...then.held.keys(), ...now.held.keys(), ...reasons.keys()])].sort();
      const files: RestoredFile[] = [];
      const leftAlone: LeftAlone[] = [];
      for (const path of paths) {
        const [before, after, reason] = [now.held.get(path), then.held.get(path), reasons.get(path)];
        if (!reason && before?.hash === after?.hash) continue;
        if (reason || !options.only(path)) leftAlone.push({ path, reason: reason ?? "not-selected" });
        else files.push({ path, action: !before ? "create" : after ? "replace" : "delete" });
      }
      return { files, leftAlone, includeIgnored: false, steps: snapshot };
    },
    exclusively: oneAtATime(),
    async apply({ files, steps }, safety) {
      const [then, saved] = [stored(String(steps)), stored(safety.snapshot)];
      const paths = files.map(({ path }) => path);
      const unsaved = paths.find((path) => tree.get(path)?.hash !== saved.held.get(path)?.hash);
      if (unsaved) throw new AgentpackError("io", `${unsaved} changed meanwhile. No file was changed.`, "Try again.");
      changedBy.set(safety.checkpoint, paths);
      for (const path of paths) {
        const file = then.held.get(path);
        if (file) tree.set(path, file);
        else tree.delete(path);
      }
    },
    unfinished: async () => null,
    settle: async () => {},
  };
}

import type { Input } from "../../model/inputs/all.ts";
import type { ListedRoot, Root } from "../../work/roots/registered.ts";
import type { UseCases } from "../use-case.ts";

export interface RootMethods {
  /** Registers another project's pack for federated search. It needs the `openRoot` option. */
  addRoot(input: Input<"addRoot">): Promise<{ root: Root }>;
  listRoots(input?: Input<"listRoots">): Promise<{ roots: ListedRoot[] }>;
  /** Forgets a root and leaves its pack alone. `root` is null when a `key` was given and it is gone already. */
  removeRoot(input: Input<"removeRoot">): Promise<{ root: Root | null }>;
}

export const rootUseCases: UseCases<RootMethods> = {
  addRoot: async () => (await import("../../work/roots/manage.ts")).addRoot,
  listRoots: async () => (await import("../../work/roots/manage.ts")).listRoots,
  removeRoot: async () => (await import("../../work/roots/manage.ts")).removeRoot,
};

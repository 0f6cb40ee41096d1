import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { ListedRoot, Root } from "./registered.ts";

export interface RootMethods {
  /** Registers another project's pack for federated search. It needs the `openRoot` option. */
  addRoot(input: Input<"addRoot">): Promise<{ root: Root }>;
  listRoots(input?: Input<"listRoots">): Promise<{ roots: ListedRoot[] }>;
  /** Forgets a root and leaves its pack alone. `root` is null when a `key` was given and it is gone already. */
  removeRoot(input: Input<"removeRoot">): Promise<{ root: Root | null }>;
}

export const rootUseCases: UseCases<RootMethods> = {
  addRoot: async () => (await import("./manage.ts")).addRoot,
  listRoots: async () => (await import("./manage.ts")).listRoots,
  removeRoot: async () => (await import("./manage.ts")).removeRoot,
};

import type { OpenPack } from "@agentpack/viewer";
import { compose } from "./context.ts";

/** Opens worktrees for the viewer, each from its top, since a page has no working directory. */
export const viewedFrom =
  (cwd: string, task?: string): OpenPack =>
  async (dir = cwd) => {
    const opened = await compose(dir, { task });
    const { pack, store, workspace } =
      opened.place.cwd === opened.place.root ? opened : await compose(opened.place.root, { task });
    return { pack, store, workspace };
  };

import { folderHider, type Machine, pathHider } from "../base/redaction/anonymise.ts";
import type { Store } from "../model/ports/store.ts";
import type { Workspace } from "../model/ports/workspace.ts";

interface Drivers {
  store: Store;
  workspace: Workspace;
}

/** What gives this machine away in a text. */
export async function machineOf({ store, workspace: { root, runner } }: Drivers): Promise<Machine> {
  const worktrees = [root, ...(await store.worktrees()).flatMap(({ path }) => path ?? [])];
  return { worktrees, environment: runner.environment(), topFolders: runner.topFolders?.() };
}

/**
 * Take this machine's paths out of an export, where a worktree goes by its folder's name. `code` is for a diff, whose
 * other paths must read as they were written. `aliases` gives other spellings of the worktrees.
 */
export async function pathHiders(
  drivers: Drivers,
  aliases: (worktrees: string[]) => string[] = () => [],
): Promise<Record<"text" | "code", (text: string) => string>> {
  const machine = await machineOf(drivers);
  const { HOME, USERPROFILE } = machine.environment;
  const code = folderHider([...machine.worktrees, ...aliases(machine.worktrees)], HOME ?? USERPROFILE ?? "");
  const others = pathHider(machine);
  return { code, text: (text) => others(code(text)) };
}

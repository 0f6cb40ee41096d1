import { AgentpackError } from "../../base/error.ts";
import { redactFields } from "../../base/redaction/fields.ts";
import type { Redact } from "../../base/redaction/redactor.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Store } from "../../model/ports/store.ts";
import type { Workspace } from "../../model/ports/workspace.ts";

async function refuse(): Promise<never> {
  const hint = "Run the command in that project.";
  throw new AgentpackError("read-only", "A root is only read, and this would write to it.", hint);
}

/** Events are redacted as they are read, so that no secret can be searched for, or survive by being cut in half. */
export function readOnlyStore(store: Store, redact: Redact): Store {
  const clean = (events: LedgerEvent[]) => events.map((event) => ({ ...redactFields(event, redact), ts: event.ts }));
  return {
    location: store.location,
    worktree: store.worktree,
    config: () => store.config(),
    tasks: () => store.tasks(),
    current: () => store.current(),
    worktrees: () => store.worktrees(),
    async read(ledger, cursor, limit) {
      const page = await store.read(ledger, cursor, limit);
      return { ...page, events: clean(page.events) };
    },
    find: async (ledger, prefix) => clean(await store.find(ledger, prefix)),
    // Its caches hold text that our rules have not seen.
    readFile: async (path) => (path.startsWith("cache/") ? null : store.readFile(path)),
    writeView: async () => {},
    transact: refuse,
  };
}

/** Only single files and HEAD can be read: a scan of the worktree refreshes its stat cache. */
export function readOnlyWorkspace(workspace: Workspace): Workspace {
  const { root, dir, repository, files, runner } = workspace;
  const only = <Part extends object>(allowed: Partial<Part>, part: Part): Part =>
    ({ ...Object.fromEntries(Object.keys(part).map((name) => [name, refuse])), ...allowed }) as Part;
  return {
    root,
    dir,
    repository: only({ head: () => repository.head() }, repository),
    files: only<Workspace["files"]>(
      {
        resolve: (typed) => files.resolve(typed),
        read: (path) => files.read(path),
        digest: (paths) => files.digest(paths),
      },
      files,
    ),
    snapshots: only({}, workspace.snapshots),
    restorer: only({}, workspace.restorer),
    runner: { run: refuse, environment: () => runner.environment(), envFiles: () => runner.envFiles?.() ?? [] },
  };
}

import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createPack, type Pack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";

/** Every file and link under a folder, with its content and whether it is executable. */
export function filesIn(root: string, skip: string[] = [], under = ""): Record<string, string> {
  const entries = readdirSync(join(root, under)).flatMap((name) => {
    const path = under + name;
    if (skip.includes(path)) return [];
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) return Object.entries(filesIn(root, skip, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `link to ${readlinkSync(join(root, path))}`]];
    return [[path, (stats.mode & 0o100 ? "executable " : "") + readFileSync(join(root, path), "latin1")]];
  });
  return Object.fromEntries(entries);
}

export const userFiles = (root: string): Record<string, string> => filesIn(root, [".git", ".agentpack"]);

async function compose(root: string, onWarning = (_) => {}) {
  const place = await locate(root);
  const store = fsStore(place);
  return { store, pack: createPack({ store, workspace: gitWorkspace(place), onWarning }) };
}

/** Unlike the kit's, this does not run `init`, which might mend something. */
export const packAt = async (root: string): Promise<Pack> => (await compose(root)).pack;

/** What the next chat finds, without making a write. */
export async function look(root: string) {
  const warnings = [];
  const { store, pack } = await compose(root, (warning) => warnings.push(warning));
  const pages = [];
  for (const ledger of [null, ...(await store.tasks()).sort()]) pages.push(await store.read(ledger));
  const events = pages.flatMap((page) => page.events);
  const { tasks } = await pack.listTasks();
  const current = await store.current();
  return {
    warnings,
    events,
    damaged: pages.flatMap((page) => page.damaged),
    /** Free of ids and times, so that two runs compare. A safety checkpoint outlasts a failure; no command waits on an automatic one. */
    state: {
      events: events
        .flatMap(({ type, kind, changed = [] }) => (["safety", "auto"].includes(kind) ? [] : `${type} ${changed}`))
        .sort(),
      tasks: tasks.map(({ id, title, status }) => `${title}: ${status}${id === current ? ", current" : ""}`).sort(),
      files: userFiles(root),
    },
  };
}

export type Look = Awaited<ReturnType<typeof look>>;

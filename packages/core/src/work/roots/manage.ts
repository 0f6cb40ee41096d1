import { AgentpackError } from "../../base/error.ts";
import { suggest } from "../../base/text/nearest.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import { openOther, rootProblem } from "./open.ts";
import { folderName, folderOf, type ListedRoot, type Root, resolveFrom, rootsIn } from "./registered.ts";
import { editRoots, withoutRoot, withRoot } from "./setting.ts";

const MAX_NAME = 64;
// A schema of records drops these keys.
const RESERVED = ["__proto__", "prototype", "constructor"];

const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function checkName(ctx: Context, name: string): string {
  if (name === oneLine(name, MAX_NAME) && name === ctx.redact(name) && !RESERVED.includes(name)) return name;
  const message = `"${oneLine(ctx.redact(name), 80)}" cannot name a root.`;
  throw new AgentpackError("invalid-input", message, `Pass --name with up to ${MAX_NAME} characters on one line.`);
}

async function openToAdd(ctx: Context, typed: string): Promise<Context> {
  try {
    return await openOther(ctx, resolveFrom(`${ctx.workspace.root}/${ctx.workspace.dir}`, typed));
  } catch (error) {
    if (!(error instanceof AgentpackError) || !["no-pack", "file-not-found"].includes(error.code)) throw error;
    throw new AgentpackError(
      error.code,
      error.message,
      "Name the folder of a project in which `agentpack init` was run.",
    );
  }
}

export async function addRoot(ctx: Context, { dir, name, key }: Input<"addRoot">): Promise<{ root: Root }> {
  const other = await openToAdd(ctx, dir);
  await other.store.tasks();
  const path = other.workspace.root;
  const root = { name: checkName(ctx, name?.trim() ?? folderName(path)), path };
  const spellings = new Set([path]);
  for (const known of rootsIn(ctx.config.roots)) {
    const opened = await openOther(ctx, folderOf(ctx, known)).catch(() => null);
    if (opened?.store.location === other.store.location) spellings.add(known.path);
  }
  return editRoots(ctx, (text, roots) => {
    const twin = roots.find((known) => spellings.has(known.path));
    if (twin?.name === root.name && key !== undefined) return { text, result: { root: twin } };
    if (twin) {
      const message = `That pack is already the root "${oneLine(twin.name, 80)}".`;
      throw new AgentpackError("invalid-input", message, "See the roots with `agentpack roots list`.");
    }
    if (roots.some((known) => sameName(known.name, root.name))) {
      throw new AgentpackError("invalid-input", `A root is already named "${root.name}".`, "Pick another with --name.");
    }
    return { text: withRoot(text, root), result: { root } };
  });
}

export async function listRoots(ctx: Context): Promise<{ roots: ListedRoot[] }> {
  const roots: ListedRoot[] = [];
  for (const root of rootsIn(ctx.config.roots)) {
    const problem = await openOther(ctx, folderOf(ctx, root))
      .then((other) => other.store.tasks())
      .then(
        () => null,
        (error) => rootProblem(ctx, root.name, error),
      );
    roots.push({ ...root, problem });
  }
  return { roots };
}

export function removeRoot(ctx: Context, { name, key }: Input<"removeRoot">): Promise<{ root: Root | null }> {
  return editRoots<{ root: Root | null }>(ctx, (text, roots) => {
    const root = roots.find((known) => known.name === name) ?? roots.find((known) => sameName(known.name, name.trim()));
    if (root) return { text: withoutRoot(text, roots, root), result: { root } };
    if (key !== undefined) return { text, result: { root: null } };
    const names = roots.map((known) => oneLine(known.name, 80));
    const hint = names.length > 0 ? suggest(name, names) : "There are none. Add one with `agentpack roots add <dir>`.";
    throw new AgentpackError("unknown-root", `No root is named "${oneLine(name, 80)}".`, hint);
  });
}

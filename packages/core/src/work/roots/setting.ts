import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { parseJson } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { rootsSetting } from "../../model/config.ts";
import { appendMember, propertiesNamed, removeMember, replaceNode, settingsTree } from "../settings/edit.ts";
import { type Root, rootsIn } from "./registered.ts";

const FILE = "config.json";
const json = JSON.stringify;

const rootsNode = (text: string) => propertiesNamed(settingsTree(text), "roots").at(-1)?.children?.[1];

/** Keeps to the form that the user chose. */
export function withRoot(text: string, root: Root): string {
  const node = rootsNode(text);
  if (!node) return withRoot(appendMember(text, settingsTree(text), '"roots": {}'), root);
  if (node.type === "null") return withRoot(replaceNode(text, node, "{}"), root);
  const [name, path] = [json(root.name), json(root.path)];
  return appendMember(text, node, node.type === "array" ? `{ "name": ${name}, "path": ${path} }` : `${name}: ${path}`);
}

export function withoutRoot(text: string, roots: Root[], root: Root): string {
  const node = rootsNode(text);
  if (node?.type === "array") {
    const member = node.children?.[roots.indexOf(root)];
    return member ? removeMember(text, member) : text;
  }
  const [member] = node ? propertiesNamed(node, root.name) : [];
  return member ? withoutRoot(removeMember(text, member), roots, root) : text;
}

/**
 * Changes the settings' text under the pack's lock. It is not redacted: it is the user's own, and the rules of
 * redaction that it holds would match themselves.
 */
export function editRoots<Result>(
  ctx: Context,
  edit: (text: string, roots: Root[]) => { text: string; result: Result },
): Promise<Result> {
  const rootsOf = async (text: string) => {
    const parsed = v.safeParse(
      v.object({ roots: rootsSetting }),
      await parseJson(text, `${ctx.store.location}/${FILE}`),
    );
    if (parsed.success) return rootsIn(parsed.output.roots);
    throw new AgentpackError("invalid-config", `"roots" in ${FILE} is not valid.`, "Correct it and try again.");
  };
  return ctx.store.transact(async (transaction) => {
    const before = (await ctx.store.readFile(FILE)) ?? "{}";
    const { text, result } = edit(before, await rootsOf(before));
    if (text === before) return result;
    // Settings that cannot be read would stop every command.
    await rootsOf(text);
    await transaction.commit({ files: [{ path: FILE, text }] });
    return result;
  });
}

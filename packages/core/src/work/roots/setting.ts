import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { parseJson } from "../../base/text/json.ts";
import { appendJson, jsonNode, removeJson, setJson } from "../../base/text/json-edit.ts";
import type { Context } from "../../ledger/context.ts";
import { rootsSetting } from "../../model/config.ts";
import { respelled } from "../../model/config-read.ts";
import { type Root, rootsIn } from "./registered.ts";

const FILE = "config.json";
const json = JSON.stringify;

/** The key as the user spelled it. */
const keyIn = (text: string): string =>
  jsonNode(text, [])
    ?.children?.map(({ children }) => String(children?.[0]?.value))
    .find((name) => name.toLowerCase() === "roots") ?? "roots";

/** Keeps to the form that the user chose. */
export function withRoot(text: string, { name, path }: Root): string {
  const key = keyIn(text);
  const form = jsonNode(text, [key])?.type;
  if (form === "array") return appendJson(text, [key], `{ "name": ${json(name)}, "path": ${json(path)} }`);
  return setJson(form === "object" ? text : setJson(text, [key], "{}"), [key, name], json(path));
}

export function withoutRoot(text: string, roots: Root[], root: Root): string {
  const key = keyIn(text);
  return removeJson(text, [key, jsonNode(text, [key])?.type === "array" ? roots.indexOf(root) : root.name]);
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
      respelled(await parseJson(text, `${ctx.store.folder ?? ctx.store.location}/${FILE}`)),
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

import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { parseJson } from "../../base/text/json.ts";
import { appendJson, jsonNode, removeJson, setJson } from "../../base/text/json-edit.ts";
import type { Context } from "../../ledger/context.ts";
import { rootsSetting } from "../../model/config.ts";
import { type Root, rootsIn } from "./registered.ts";

const FILE = "config.json";
const json = JSON.stringify;

/** Keeps to the form that the user chose. */
export function withRoot(text: string, { name, path }: Root): string {
  const form = jsonNode(text, ["roots"])?.type;
  if (form === "array") return appendJson(text, ["roots"], `{ "name": ${json(name)}, "path": ${json(path)} }`);
  return setJson(form === "object" ? text : setJson(text, ["roots"], "{}"), ["roots", name], json(path));
}

export const withoutRoot = (text: string, roots: Root[], root: Root): string =>
  removeJson(text, ["roots", jsonNode(text, ["roots"])?.type === "array" ? roots.indexOf(root) : root.name]);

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

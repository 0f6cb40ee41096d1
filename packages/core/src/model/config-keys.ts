import * as v from "valibot";
import { AgentpackError } from "../base/error.ts";
import { bare, nearest } from "../base/text/nearest.ts";
import { oneLine } from "../base/text/safe.ts";
import { configSchema } from "./config.ts";

/** A place in the settings, named with dots. */
export interface Key {
  name: string;
  path: string[];
  /** Gives the default for a missing value. */
  schema: v.GenericSchema;
  /** The schema's type once it is known to be present: `object` for a group of settings. */
  kind: string;
}

type Schema = v.GenericSchema & {
  wrapped?: Schema;
  entries?: Record<string, Schema>;
  value?: Schema;
  pipe?: readonly object[];
};

const present = (schema: Schema): Schema => schema.wrapped ?? schema;

function keysIn(group: Schema, above: string[]): Key[] {
  return Object.entries(present(group).entries ?? {}).flatMap(([name, schema]) => {
    const path = [...above, name];
    return [{ name: path.join("."), path, schema, kind: present(schema).type }, ...keysIn(schema, path)];
  });
}

const ALL = keysIn(configSchema, []);

/** The settings in a group, or all of them. Groups themselves are left out. */
export const keysUnder = (group?: Key): Key[] =>
  ALL.filter(({ name, kind }) => kind !== "object" && (!group || name.startsWith(`${group.name}.`)));

/** The values of a setting that has only a few. */
export function choicesOf({ kind, schema }: Key): string[] {
  if (kind === "boolean") return ["true", "false"];
  const last = present(schema).pipe?.at(-1);
  return v.is(v.object({ options: v.array(v.string()) }), last) ? last.options : [];
}

/** The setting or group that a dotted name spells, in any case. */
export function keyNamed(name: string): Key | undefined {
  const known = ALL.find((key) => bare(key.name) === bare(name));
  if (known) return known;
  // An entry of a map. Its name is the user's own, and may hold dots.
  const parts = name.split(".");
  for (const map of ALL) {
    const [head, entry] = [parts.slice(0, map.path.length).join("."), parts.slice(map.path.length).join(".")];
    const { value } = present(map.schema);
    if (!value || !entry || bare(head) !== bare(map.name)) continue;
    return { name: `${map.name}.${entry}`, path: [...map.path, entry], schema: v.optional(value), kind: value.type };
  }
}

export function findKey(name: string): Key {
  const key = keyNamed(name);
  if (key) return key;
  const hint =
    meantBy(name) ??
    `Use one of: ${keysUnder()
      .map((known) => known.name)
      .join(", ")}.`;
  throw new AgentpackError("usage", `"${oneLine(name, 60)}" is not a setting.`, hint);
}

/** A hint for a name that is close to a setting's. */
export function meantBy(typed: string): string | undefined {
  if (typed.startsWith("roots.")) return "Use `agentpack roots add`, `list` or `remove`.";
  if (/^sync\b/i.test(typed))
    return "Only `agentpack config set sync.remote <remote>` turns on sending, for one clone.";
  const last = (name: string) => name.slice(name.lastIndexOf(".") + 1);
  const names = keysUnder().map(({ name }) => name);
  // The part after the dot comes first: `keepAuto` means `checkpoint.keepAuto`.
  const near = nearest(last(typed), names.map(last));
  const meant = names.find((name) => last(name) === near) ?? nearest(typed, names);
  return meant && `Did you mean ${meant}?`;
}

import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { nearest, suggest } from "../../base/text/nearest.ts";
import { oneLine } from "../../base/text/safe.ts";
import { configSchema } from "../../model/config.ts";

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

export function findKey(name: string): Key {
  const known = ALL.find((key) => key.name === name);
  if (known) return known;
  // An entry of a map. Its name is the user's own, and may hold dots.
  for (const map of ALL) {
    const entry = name.startsWith(`${map.name}.`) && name.slice(map.name.length + 1);
    const { value } = present(map.schema);
    if (entry && value) return { name, path: [...map.path, entry], schema: v.optional(value), kind: value.type };
  }
  throw new AgentpackError("usage", `"${oneLine(name, 60)}" is not a setting.`, hintFor(name));
}

function hintFor(typed: string): string {
  if (typed.startsWith("roots.")) return "Use `agentpack roots add`, `list` or `remove`.";
  const keys = keysUnder();
  const last = (name: string) => name.slice(name.lastIndexOf(".") + 1);
  const names = keys.map(({ name }) => name);
  // The part after the dot comes first: `keepAuto` means `checkpoint.keepAuto`.
  const near = nearest(last(typed), names.map(last));
  const meant = names.find((name) => last(name) === near);
  return meant ? `Did you mean ${meant}?` : suggest(typed, names);
}

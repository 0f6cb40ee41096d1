import * as v from "valibot";
import { AgentpackError, type Finding } from "../base/error.ts";
import { describeFileIssue } from "../base/input/file-issue.ts";
import { isObject, same } from "../base/text/json.ts";
import { oneLine } from "../base/text/safe.ts";
import { type Config, configSchema } from "./config.ts";
import { type Key, keyNamed, meantBy } from "./config-keys.ts";
import type { Store } from "./ports/store.ts";

/** A value in the settings, at the path as it was typed. `key` is the setting that the path spells, if any. */
interface Entry {
  at: string[];
  value: unknown;
  key?: Key;
}

/** The store's own, and one that the older layout has. */
const NOT_SETTINGS = ["$schema", "packFormat", "schemaVersion", "includeGitDiff"];

export const entriesIn = (group: unknown, above: string[] = []): Entry[] =>
  Object.entries(isObject(group) ? group : {}).flatMap(([name, value]) => {
    const at = [...above, name];
    const key = keyNamed(at.join("."));
    return key && ["object", "record"].includes(key.kind) && isObject(value)
      ? entriesIn(value, at)
      : { at, value, key };
  });

function withValue(group: unknown, [name, ...rest]: string[], value: unknown): unknown {
  const members = isObject(group) ? group : {};
  return name === undefined ? value : { ...members, [name]: withValue(members[name], rest, value) };
}

/** Lists are joined. A default says nothing, since `init` writes some. Otherwise the usual spelling wins. */
function inForce(key: Key, entries: Entry[]): unknown {
  const values = entries.map(({ value }) => value);
  if (key.kind === "array" && values.every(Array.isArray)) return [...new Set(values.flat())];
  const chosen = entries.filter(({ value }) => !same(value, v.getDefault(key.schema)));
  return (chosen.find(({ at }) => same(at, key.path)) ?? chosen[0] ?? entries[0])?.value;
}

/** The settings, with each that was typed with dots or in another case also in its usual place. */
export function respelled<Settings>(settings: Settings): Settings {
  const entries = entriesIn(settings);
  return entries.reduce((result, { at, key }) => {
    if (!key || same(at, key.path)) return result;
    const spellings = entries.filter((entry) => entry.key?.name === key.name);
    return withValue(result, key.path, inForce(key, spellings)) as Settings;
  }, settings);
}

/** What stands in respelled settings to no effect. Keys that resemble no setting are named only with `all`. */
export function ignoredIn(settings: unknown, file: string, all: boolean): Finding[] {
  const entries = entriesIn(settings);
  return entries.flatMap(({ at, key, value }) => {
    const name = at.join(".");
    const ignored = (why: string, hint: string) => ({
      code: "ignored-setting",
      message: `${file}: "${oneLine(name, 60)}" ${why}, and is ignored.`,
      hint,
    });
    if (!key) {
      if (NOT_SETTINGS.includes(name)) return [];
      const meant = meantBy(name);
      if (!(meant || all)) return [];
      return ignored("is not a setting", meant ?? "See them all: agentpack config get");
    }
    const usual = entries.find((entry) => same(entry.at, key.path))?.value;
    if (key.kind === "array" || same(value, usual) || same(value, v.getDefault(key.schema))) return [];
    return ignored(`gives ${oneLine(key.name, 60)} a second value`, "Keep one of the two.");
  });
}

/** A wrong setting stops the operation: going on with defaults could write a secret that the user asked to redact. */
export async function readConfig(store: Store): Promise<{ config: Config; ignored: Finding[] }> {
  const [file, settings] = [`${store.folder ?? store.location}/config.json`, respelled(await store.config())];
  const result = v.safeParse(configSchema, settings);
  if (result.success) return { config: result.output, ignored: ignoredIn(settings, file, false) };
  const message = await describeFileIssue(file, (await store.readFile("config.json")) ?? "", result.issues[0]);
  const hint = "Correct that setting, or reset it with `agentpack config set <key>`.";
  throw new AgentpackError("invalid-config", message, hint);
}

import * as v from "valibot";
import type { Finding } from "../../base/error.ts";
import { describeFileIssue } from "../../base/input/file-issue.ts";
import { parseJson } from "../../base/text/json.ts";
import { removeJson, setJson } from "../../base/text/json-edit.ts";
import { oneLine } from "../../base/text/safe.ts";
import { configSchema } from "../../model/config.ts";
import { choicesOf, findKey, type Key, keysUnder } from "../../model/config-keys.ts";
import { entriesIn, ignoredIn, respelled } from "../../model/config-read.ts";
import type { Store } from "../../model/ports/store.ts";
import { SYNC_REMOTE, setSyncRemote, shownRemote, syncRemote } from "../sync/setting.ts";
import { typedValue } from "./typed-value.ts";

const FILE = "config.json";

export interface Setting {
  key: string;
  /** What is in force, or what stands in the file if that is not valid. Null when there is neither value nor default. */
  value: unknown;
  isDefault: boolean;
}

export interface Settings {
  settings: Setting[];
  /** The values in the file that are not valid, or have no effect. */
  findings: Finding[];
}

const member = (parent: unknown, name: string): unknown =>
  typeof parent === "object" && parent !== null && Object.hasOwn(parent, name) ? Reflect.get(parent, name) : undefined;

const startsWith = (path: string[], start: string[]): boolean => start.every((step, i) => path[i] === step);

const inline = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(inline).join(", ")}]` : JSON.stringify(value);

async function describe(store: Store, text: string, key?: Key): Promise<Settings> {
  const file = `${store.folder ?? store.location}/${FILE}`;
  const stored = respelled(await parseJson(text, file));
  const settings = (key && key.kind !== "object" ? [key] : keysUnder(key)).map(({ name, path, schema }) => {
    const own = path.reduce(member, stored);
    const parsed = v.safeParse(schema, own);
    return { key: name, value: (parsed.success ? parsed.output : own) ?? null, isDefault: own === undefined };
  });
  const findings = (v.safeParse(configSchema, stored).issues ?? []).map(async (issue) => ({
    code: "invalid-config",
    message: await describeFileIssue(file, text, issue),
    hint: "Correct that setting, or reset it with `agentpack config set <key>`.",
  }));
  return { settings, findings: [...(await Promise.all(findings)), ...ignoredIn(stored, file, true)] };
}

export const names = (): { name: string; choices: string[] }[] => [
  ...keysUnder().map((key) => ({ name: key.name, choices: choicesOf(key) })),
  { name: SYNC_REMOTE, choices: [] },
];

/** The one setting that sends anything. It is not in the file, which people may commit. */
const isPrivate = (name: string): boolean => name.toLowerCase() === SYNC_REMOTE;

async function privateSetting(store: Store): Promise<Setting> {
  const remote = await syncRemote(store);
  return { key: SYNC_REMOTE, value: remote ? shownRemote(remote) : null, isDefault: !remote };
}

export async function get(store: Store, name?: string): Promise<Settings> {
  if (name && isPrivate(name)) return { settings: [await privateSetting(store)], findings: [] };
  const key = name === undefined ? undefined : findKey(name);
  await store.config();
  const { settings, findings } = await describe(store, (await store.readFile(FILE)) ?? "{}", key);
  return { settings: key ? settings : [...settings, await privateSetting(store)], findings };
}

/** Someone who meant to add a pattern must not lose the others unawares. */
function dropped({ name }: Key, old: unknown, now: unknown[]): Finding[] {
  const lost = Array.isArray(old) ? old.filter((item) => !now.includes(item)) : [];
  if (lost.length === 0) return [];
  const message = `This replaced the whole list, so ${name} no longer has ${oneLine(inline(lost), 1000)}.`;
  return [{ code: "list-replaced", message, hint: "To add to a list, name its old items too." }];
}

export async function set(store: Store, name: string, words: string[]): Promise<Settings> {
  if (isPrivate(name)) return { findings: await setSyncRemote(store, words), settings: [await privateSetting(store)] };
  const key = findKey(name);
  const value = words.length > 0 ? typedValue(key, words) : undefined;
  await store.config();
  return store.transact(async (transaction) => {
    const before = (await store.readFile(FILE)) ?? "{}";
    // The editor takes the text to be well formed, and it may have changed before the lock was ours.
    const entries = entriesIn(await parseJson(before, `${store.folder ?? store.location}/${FILE}`));
    // Its other spellings go, since they could outweigh the new value. So does a wrong value in its group's place.
    const rest = entries
      .filter((entry) => entry.key && (startsWith(entry.key.path, key.path) || startsWith(key.path, entry.key.path)))
      .filter(({ at }) => !startsWith(at, key.path))
      .reduce((now, { at }) => removeJson(now, at), before);
    const text = value === undefined ? removeJson(rest, key.path) : setJson(rest, key.path, inline(value));
    // Read back first: settings that cannot be parsed would stop every command.
    const result = await describe(store, text, key);
    // Not redacted: the rules of redaction that it holds would match themselves.
    if (text !== before) await transaction.commit({ files: [{ path: FILE, text }] });
    if (!Array.isArray(value)) return result;
    const old = key.path.reduce(member, respelled(await parseJson(before, FILE)));
    return { ...result, findings: [...result.findings, ...dropped(key, old, value)] };
  });
}

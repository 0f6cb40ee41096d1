import { AgentpackError, type Finding, oneLine, type Place } from "@agentpack/core";
import { isObject } from "@agentpack/core/internal";
import { appendJson, jsonSource, removeJson, setJson } from "@agentpack/core/internal/json-edit";
import type { AgentClient } from "../names.ts";
import type { Switch } from "./layout.ts";
import { LAYOUTS } from "./layouts.ts";
import { shownWords } from "./mask.ts";
import { type Parked, readParked } from "./saved.ts";
import {
  entriesOf,
  isToml,
  parseSettings,
  readSettings,
  type Settings,
  stringsOf,
  unreadable,
  valueAt,
} from "./settings.ts";
import { removeToml, setTomlEnabled } from "./toml-edit.ts";

export interface ServerRequest {
  action: "enable" | "disable" | "remove";
  client: AgentClient;
  server: string;
  /** Without it, nothing is written. */
  write?: boolean;
}

export interface Edit {
  settings: Settings;
  text: string;
}

export interface ServerPlan {
  edits: Edit[];
  /** What is to wait in the pack, or to stop waiting there. */
  park?: Parked;
  unpark?: Parked;
  /** Strings that a diff may show. */
  harmless: Set<string>;
  findings: Finding[];
}

/** A value with another at `path`, in a form that compares by content. An empty table counts as none. */
function canonical(value: unknown, path: string[] | null = null, replacement?: unknown): string | undefined {
  if (path?.length === 0) return canonical(replacement);
  if (!path && (!isObject(value) || value instanceof Date)) return JSON.stringify(value);
  const keys = new Set([...entriesOf(value).map(([key]) => key), ...(path?.slice(0, 1) ?? [])]);
  const members = [...keys].sort().flatMap((key) => {
    const member = canonical(valueAt(value, [key]), key === path?.[0] ? path.slice(1) : null, replacement);
    return member === undefined ? [] : [`${JSON.stringify(key)}:${member}`];
  });
  return members.length > 0 ? `{${members.join()}}` : undefined;
}

/** An edit counts only if the file, parsed again, differs in that one value. */
async function checked(settings: Settings, text: string, path: string[], expected: unknown): Promise<Edit> {
  const value = await parseSettings(settings.file, text).catch(() => null);
  const right = value && canonical(value) === canonical(settings.value, path, expected);
  if (right && (expected !== undefined || valueAt(value, path) === undefined)) return { settings, text };
  const message = `${settings.file} spells "${path.join(".")}" in a way that cannot be edited safely.`;
  throw new AgentpackError("unsupported", message, "Make this change by hand. The file was left untouched.");
}

async function editLists(root: string, lists: Switch & { type: "list" }, name: string, off: boolean): Promise<Edit[]> {
  const { path } = lists;
  const edits: Edit[] = [];
  for (const file of lists.files) {
    const settings = await readSettings(root, file);
    const list = valueAt(settings.value, path) ?? [];
    if (!Array.isArray(list)) throw unreadable(`${file}: "${path.join(".")}" should be a list.`);
    if (off && list.includes(name)) return [];
    if (off && edits.length === 0) {
      edits.push(await checked(settings, appendJson(settings.text, path, JSON.stringify(name)), path, [...list, name]));
    } else if (!off && list.includes(name)) {
      let text = list.reduceRight<string>(
        (rest, item, i) => (item === name ? removeJson(rest, [...path, i]) : rest),
        settings.text,
      );
      for (let depth = path.length; depth > 0; depth--) {
        const emptied = path.slice(0, depth);
        if (/^[[{]\s*[\]}]$/.test(jsonSource(text, emptied) ?? "")) text = removeJson(text, emptied);
      }
      const left = jsonSource(text, path) === undefined ? undefined : list.filter((item) => item !== name);
      edits.push(await checked(settings, text, path, left));
    }
  }
  return edits;
}

async function putBack(settings: Settings, path: string[], { file, before, after }: Parked): Promise<Edit> {
  const text = settings.text === after ? before : setJson(settings.text, path, jsonSource(before, path) ?? "");
  return checked(settings, text, path, valueAt(await parseSettings(file, before), path));
}

export async function planServerChange(place: Place, { action, client, server }: ServerRequest): Promise<ServerPlan> {
  const layout = LAYOUTS[client];
  const files = await Promise.all(
    layout.servers.map(async ([file, key]) => ({ settings: await readSettings(place.root, file), key })),
  );
  const allParked = await readParked(place, client);
  const entries = files.flatMap(({ settings, key }) => entriesOf(settings.value[key]));
  const names = [...entries.map(([name]) => name), ...allParked.map(({ name }) => name)];
  if (!names.includes(server)) {
    const hint =
      names.length > 0 ? `Use one of: ${oneLine(names.join(", "))}.` : "See what there is: agentpack clients";
    throw new AgentpackError("unknown-id", `${client} has no server "${oneLine(server)}" in this project.`, hint);
  }
  const words = entries.flatMap(([, entry]) => [...shownWords(entry), ...stringsOf(valueAt(entry, ["type"]))]);
  const plan: ServerPlan = { edits: [], harmless: new Set([...names, ...words]), findings: [] };
  if (layout.switch.type === "list" && action !== "remove") {
    return { ...plan, edits: await editLists(place.root, layout.switch, server, action === "disable") };
  }

  const parked = allParked.find(({ name }) => name === server);
  if (action === "remove") plan.unpark = parked;
  for (const { settings, key } of files) {
    const { file, text } = settings;
    const path = [key, server];
    const entry = valueAt(settings.value, path);
    if (entry === undefined) {
      if (action !== "enable" || parked?.file !== file) continue;
      plan.edits.push(await putBack(settings, path, parked));
      plan.unpark = parked;
      if (!plan.edits.at(-1)?.text.includes("[REDACTED]")) continue;
      const message = `${file} gets [REDACTED] where \`secrets redact\` took a secret out of the saved entry.`;
      plan.findings.push({ code: "redacted-entry", message, hint: "Put the secret back by hand." });
    } else if (action === "remove" || (action === "disable" && layout.switch.type === "none")) {
      const after = (isToml(file) ? removeToml : removeJson)(text, path);
      plan.edits.push(await checked(settings, after, path, undefined));
      if (action === "disable") plan.park = { name: server, file, before: text, after };
    } else if (layout.switch.type === "field" && (valueAt(entry, ["enabled"]) === false) === (action === "enable")) {
      const on = action === "enable";
      const after = isToml(file) ? setTomlEnabled(text, path, on) : setJson(text, [...path, "enabled"], `${on}`);
      plan.edits.push(await checked(settings, after, [...path, "enabled"], on));
    }
  }
  return plan;
}

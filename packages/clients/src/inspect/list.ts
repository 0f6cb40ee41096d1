import { join } from "node:path";
import { AgentpackError, type Finding, type Place } from "@agentpack/core";
import { tryJson } from "@agentpack/core/internal";
import { AGENT_CLIENTS, type AgentClient } from "../names.ts";
import type { Spot } from "./layout.ts";
import { LAYOUTS } from "./layouts.ts";
import { maskWords, shownHook, shownWords, variablesOf } from "./mask.ts";
import { readParked } from "./saved.ts";
import { entriesOf, namesIn, parseSettings, readSettings, type Settings, stringsOf, valueAt } from "./settings.ts";

/** What a client loads from a project. Files are relative to the worktree, and what may be a secret is masked. */
export interface ClientSetup {
  client: AgentClient;
  /** `runs` is the command or the address. `env` has only the variables' names. */
  servers: { name: string; file: string; enabled: boolean; runs: string; env: string[] }[];
  hooks: { event: string; matcher: string | null; runs: string; file: string }[];
  plugins: { name: string; file: string; enabled: boolean }[];
}

function hooksIn(event: string, file: string, list: unknown, outer: string | null): ClientSetup["hooks"] {
  return (Array.isArray(list) ? list : []).flatMap((hook: unknown) => {
    const field = (...keys: string[]) => keys.flatMap((key) => stringsOf(valueAt(hook, [key])))[0];
    const matcher = field("matcher") ?? outer;
    const runs = field("command", "bash", "powershell", "url", "type");
    const inner = valueAt(hook, ["hooks"]);
    if (inner) return hooksIn(event, file, inner, matcher);
    return runs ? [{ event, matcher, runs: shownHook(runs), file }] : [];
  });
}

function pluginsIn(file: string, value: unknown): ClientSetup["plugins"] {
  const named = Array.isArray(value)
    ? value.flatMap((item) => stringsOf(item).slice(0, 1)).map((name) => [name, true] as const)
    : entriesOf(value);
  return named.map(([name, state]) => ({
    name: maskWords([name]).join(""),
    file,
    enabled: state !== false && valueAt(state, ["enabled"]) !== false,
  }));
}

const isPlainJson = ({ text }: Settings): boolean => tryJson(text.trim() || "{}") !== undefined;

async function inspect(place: Place, client: AgentClient, note: (finding: Finding) => void): Promise<ClientSetup> {
  const layout = LAYOUTS[client];
  async function orNoted<T>(read: () => T | Promise<T>): Promise<T | null> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      const hint = error instanceof AgentpackError ? "Correct it to see what it holds." : "Check its permissions.";
      note({ code: "unreadable-settings", message: error.message, hint });
      return null;
    }
  }
  const names = async (folder: string) => (await orNoted(() => namesIn(join(place.root, folder)))) ?? [];
  async function each<T>(spots: Spot[], take: (settings: Settings, key: string) => T[]): Promise<T[]> {
    const found: T[] = [];
    for (const [pattern, key] of spots) {
      const folder = pattern.endsWith("/*") && pattern.slice(0, -1);
      const files = folder ? (await names(folder)).map((name) => folder + name) : [pattern];
      for (const file of files.filter((name) => !folder || name.endsWith(".json"))) {
        const settings = await orNoted(() => readSettings(place.root, file));
        if (settings) found.push(...take(settings, key));
      }
    }
    return found;
  }

  const lists = layout.switch.type === "list" ? layout.switch : { files: [], path: [] };
  const off = await each(
    lists.files.map((file) => [file, ""]),
    ({ value }) => stringsOf(valueAt(value, lists.path)),
  );
  const server = (name: string, file: string, entry: unknown) => ({
    name,
    file,
    enabled: !off.includes(name) && !(layout.switch.type === "field" && valueAt(entry, ["enabled"]) === false),
    runs: shownWords(entry).join(" "),
    env: variablesOf(entry).map(([variable]) => variable),
  });
  const servers = await each(layout.servers, (settings, key) => {
    const { file, value } = settings;
    if (layout.plainJson?.includes(file) && !isPlainJson(settings)) {
      const message = `${file} is not plain JSON, so ${client} loads none of its servers.`;
      note({ code: "ignored-settings", message, hint: "Take out its comments and trailing commas." });
    }
    return entriesOf(value[key]).map(([name, entry]) => server(name, file, entry));
  });
  for (const { name, file, before } of (await orNoted(() => readParked(place, client))) ?? []) {
    if (servers.some((other) => other.name === name)) continue;
    const key = layout.servers.find(([other]) => other === file)?.[1] ?? "";
    const entry = valueAt(await orNoted(() => parseSettings(file, before)), [key, name]);
    servers.push({ ...server(name, file, entry), enabled: false });
  }

  // Some hook files hold the events at their top.
  const hooks = await each(layout.hooks, ({ file, value }, key) =>
    entriesOf(value[key] ?? (/\/hooks\.v1/.test(file) && value)).flatMap(([event, list]) =>
      hooksIn(event, file, list, null),
    ),
  );
  const plugins = await each(layout.plugins, ({ file, value }, key) => pluginsIn(file, value[key]));
  for (const folder of layout.pluginFolders) {
    const entries = (await names(folder)).filter((name) => !name.startsWith("."));
    plugins.push(...entries.map((name) => ({ name, file: `${folder}/${name}`, enabled: true })));
  }
  return { client, servers, hooks, plugins };
}

export async function list(place: Place): Promise<{ clients: ClientSetup[]; findings: Finding[] }> {
  const findings = new Map<string, Finding>();
  const clients: ClientSetup[] = [];
  for (const client of AGENT_CLIENTS) {
    clients.push(await inspect(place, client, (finding) => findings.set(finding.message, finding)));
  }
  return { clients, findings: [...findings.values()] };
}

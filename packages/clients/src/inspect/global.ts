import { isAbsolute, join } from "node:path";
import { AGENT_CLIENTS, type AgentClient } from "../names.ts";
import { LAYOUTS } from "./layouts.ts";
import { variablesOf, wordsOf } from "./mask.ts";
import { entriesOf, readSettings, stringsOf, valueAt } from "./settings.ts";

/** An Agentpack server in a user's own settings that serves one folder, whichever project the client is in. */
export interface PinnedServer {
  client: AgentClient;
  name: string;
  file: string;
  root: string;
}

function pinnedRoot(entry: unknown, home: string): string | undefined {
  const words = wordsOf(entry);
  const ours = words.includes("mcp") && words.some((word) => /(?:^|[\\/])agentpack(?:-cli)?(?:$|[\\/@.])/.test(word));
  if (!ours || valueAt(entry, ["enabled"]) === false) return undefined;
  const [root] = stringsOf([
    words.find((_, index) => words[index - 1] === "--root"),
    words.find((word) => word.startsWith("--root="))?.slice("--root=".length),
    variablesOf(entry).find(([name]) => name === "AGENTPACK_ROOT")?.[1],
    words.map((word) => /^(.+)[\\/]\.agentpack[\\/]bin[\\/]/.exec(word)?.[1]).find(Boolean),
    valueAt(entry, ["cwd"]),
  ]);
  const expanded = root?.replace(/^~(?=[\\/])/, () => home);
  // A relative path or a variable follows the project.
  return expanded && isAbsolute(expanded) ? expanded : undefined;
}

export async function pinned(home: string): Promise<PinnedServer[]> {
  const found: PinnedServer[] = [];
  for (const client of AGENT_CLIENTS) {
    for (const [file, key] of LAYOUTS[client].globalServers) {
      // A client loads no server from a file that cannot be read.
      const settings = await readSettings(home, file).catch(() => null);
      for (const [name, entry] of entriesOf(settings?.value[key])) {
        const root = pinnedRoot(entry, home);
        if (root) found.push({ client, name, file: join(home, file), root });
      }
    }
  }
  return found;
}

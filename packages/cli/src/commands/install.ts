import { existsSync } from "node:fs";
import {
  AGENT_CLIENTS,
  applyInstall,
  type InstallPlan,
  planInstall,
  planUninstall,
  previewInstall,
  TARGETS,
} from "@agentpack/clients";
import { oneLine, type Place, plainText } from "@agentpack/core";
import { fsStore, initPack } from "@agentpack/store-fs";
import { type Command, command, type Result } from "../args/command.ts";
import { usage } from "../args/mistakes.ts";
import { columns, count, indent } from "../format/layout.ts";

const write = { description: "Make the changes; without it they are only shown", type: "switch" } as const;

/** What the hooks will keep of chats, and where. Undefined where they will keep none. */
async function whatIsKept({ targets }: InstallPlan, place: Place): Promise<string | undefined> {
  const store = fsStore(place);
  // A preview may have no pack yet.
  const settings = (await store.config().catch(() => null)) as { chats?: { record?: unknown } } | null;
  const hooked = AGENT_CLIENTS.some((client) => targets.includes(client));
  if (!hooked || !store.chats || settings?.chats?.record === false) return undefined;
  const where = `${oneLine(store.chats.location, 500)}, which is ${place.git ? "never committed or sent" : "never sent"}`;
  const what = "your prompts, the agent's closing messages, edited files' names and check results";
  return `The hooks keep ${what} in ${where} unless you ask; \`agentpack forget\` removes them.`;
}

async function report(
  plan: InstallPlan,
  { root }: Place,
  written: boolean,
  idle: string,
  kept?: string,
): Promise<Result> {
  const { targets, findings, steps } = plan;
  const files = await previewInstall(plan, root);
  const what = `${count(files.length, "file")} for ${targets.join(", ") || "Agentpack"}`;
  const changes = written
    ? indent(`Changed ${what}`, columns(files.map(({ action, path }) => [action, oneLine(path)])))
    : [...files.map(({ diff }) => `${plainText(diff)}\n`), `This would change ${what}. Add --write to do it.`];
  const left = steps.flatMap(({ target, text }) => plainText(`${target}: ${text}`).split("\n"));
  const lines = [...(files.length > 0 ? changes : [idle]), ...(kept ? [kept] : []), ...indent("Left for you", left)];
  return { json: { written, targets, files, steps, findings }, text: lines.join("\n"), findings };
}

export const install: Command = command({
  description: "Set up agent clients in this project: MCP server, hooks and instructions",
  examples: ["install", "install claude codex git --write"],
  args: {
    client: { description: "By default, those found here or on PATH", type: "words", values: TARGETS, optional: true },
  },
  flags: {
    write,
    dryRun: { description: "Only show the changes, as is the default", type: "switch" },
    shared: { description: "Write files to commit, with no path of this machine", type: "switch" },
    noHooks: { description: "Leave out the hooks", type: "switch" },
    extend: { description: "Only bring what is already installed to this worktree", type: "switch" },
  },
  async run({ client, write, dryRun, shared, noHooks, extend }, { locate }) {
    if (write && dryRun) throw usage("--write and --dry-run contradict each other.", "Use one of them.");
    if (extend && (client.length > 0 || shared || noHooks)) {
      throw usage("--extend repeats the install as it is.", "Use it without clients, --shared and --no-hooks.");
    }
    const place = await locate();
    const targets = client.length > 0 ? client : undefined;
    const options = extend ? { extend } : { targets, shared: shared || undefined, hooks: !noHooks };
    // Planned before the pack is made, so that a refusal writes nothing.
    let plan = await planInstall(place, options);
    if (write && !extend && !existsSync(`${place.packDir}/config.json`)) {
      await initPack(place, { gitignore: "local" });
      plan = await planInstall(place, options);
    }
    if (write) await applyInstall(plan);
    return report(
      plan,
      place,
      write,
      "Nothing to change.",
      noHooks || extend ? undefined : await whatIsKept(plan, place),
    );
  },
});

export const uninstall: Command = command({
  description: "Undo what install did; the pack stays",
  examples: ["uninstall", "uninstall codex --write"],
  args: { client: { description: "By default, all", type: "words", values: TARGETS, optional: true } },
  flags: { write },
  async run({ client, write }, { locate }) {
    const place = await locate();
    const plan = await planUninstall(place, { targets: client.length > 0 ? client : undefined });
    if (write) await applyInstall(plan);
    return report(plan, place, write, "Nothing to remove.");
  },
});

import { spawnSync } from "node:child_process";
import { HANDED, STARTABLE_CLIENTS, startOnHandoff } from "@agentpack/clients";
import { AgentpackError, type Continued, type GitHead, oneLine, type Pack, type Synced } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { ROUTE_FLAGS } from "../args/route-flags.ts";
import { WITH_CHATS } from "../args/with-chats.ts";
import type { Context } from "../context.ts";
import { count, fields, some } from "../format/layout.ts";
import { STDERR, write } from "../terminal/descriptors.ts";

async function openOrMake({ ensurePack, open }: Context): Promise<Pack> {
  await ensurePack();
  return open();
}

function describeSync({ remote, sent, received }: Synced): string {
  const held = sent && [
    count(sent.tasks.length, "task"),
    count(sent.chats, "chat"),
    count(sent.commits, "commit"),
    count(sent.files, "changed file"),
  ];
  const what = sent?.tasks.length
    ? `${held?.join(", ")}${sent.ref ? ` (${sent.ref})` : ", all there already"}`
    : "no open work";
  return fields(
    { Remote: remote, Sent: sent && what, Fetched: received.length > 0 ? some(received, 5) : "nothing new" },
    400,
  ).join("\n");
}

export const sync: Command = command({
  description: "Exchange open tasks, uncommitted changes and unpushed commits with a git remote; edits no files",
  examples: ["sync origin", "sync git@example.com:me/private.git --with-chats", "sync --fetch-only"],
  args: {
    remote: { description: "A git remote's name, URL or path; by default the setting sync.remote", optional: true },
  },
  flags: {
    ...WITH_CHATS,
    fetchOnly: { description: "Fetch without sending; by default from sync.remote or origin", type: "switch" },
    global: ROUTE_FLAGS.global,
    during: {
      description: "Used by hooks: wait for this chat's turn to end, and sync if its client dies first",
      placeholder: "chat",
    },
  },
  ownsTerminal: true,
  async run({ during, global, ...input }, context) {
    // A global hook trusts no pack that came with the clone.
    const pack = global ? (await context.openGlobally(".", false))?.pack : await openOrMake(context);
    if (!pack) return null;
    if (during) return { json: await pack.syncDuring({ chat: during }), text: "" };
    const json = await pack.sync(input);
    return { json, text: describeSync(json), findings: json.findings, exitCode: Number(Boolean(json.sent?.withheld)) };
  },
});

const position = ({ branch, head }: GitHead): string =>
  `${branch ?? "detached"} at ${head?.slice(0, 7) ?? "no commit"}`;

const LAST_WORDS = {
  preview: "Nothing was changed. Add --write to apply it.",
  conflict: "Nothing was changed. Commit those files or set them aside (`git stash -u`), and try again.",
  ready: "",
};

function describe({ outcome, work, move, files, kept, conflicts, safetyCheckpoint }: Continued): string {
  if (!work) return "";
  const lines = fields(
    {
      Task: `${oneLine(work.title, 120)} (${work.task}), from another machine`,
      HEAD: move && `${position(move.from)} → ${position(move.to)}, with ${count(work.commits, "unpushed commit")}`,
      "Left as it is":
        move &&
        work.branch &&
        move.to.branch !== work.branch &&
        `${work.branch}, which has other commits or another worktree`,
      "Uncommitted changes": some(files, 10),
      "Your own, which stay": some(kept, 10),
      "Your own, in the way": some(conflicts, 10),
      "Safety checkpoint": safetyCheckpoint,
    },
    600,
  );
  return [...lines, LAST_WORDS[outcome]].join("\n");
}

export const continueWork: Command = command({
  description: "Continue the latest work, from this machine or another, and start a client with its handoff",
  examples: ["continue", "continue codex --write", "continue claude --from git@example.com:me/private.git --write"],
  args: {
    client: {
      description: "The client to start; without one, the handoff is printed",
      values: STARTABLE_CLIENTS,
      optional: true,
    },
    args: { description: "Arguments for the client, after --", type: "words", optional: true },
  },
  flags: {
    from: { description: "The git remote or URL; by default sync.remote or origin", placeholder: "remote" },
    write: {
      description: "Apply the branch, commits and changes here, after saving your files in a checkpoint",
      type: "switch",
    },
  },
  ownsTerminal: true,
  async run({ client, args: own, ...input }, context) {
    const json = await (await openOrMake(context)).continueWork(input);
    const [text, { handoff }] = [describe(json), json];
    if (handoff === null) return { json, text, exitCode: Number(json.outcome === "conflict") };
    if (!client || context.json) return { json, text: text ? `${text}\n${handoff}` : handoff };

    write(STDERR, text);
    const terminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
    const { program, args } = startOnHandoff(client, handoff, { terminal, own });
    const env = { ...process.env, [HANDED]: String(Date.now()) };
    // Ctrl-C is the client's to answer.
    process.on("SIGINT", () => {});
    const { status, error } = spawnSync(program, args, { cwd: context.cwd, env, stdio: "inherit" });
    if (!error) return { json, text: "", exitCode: status ?? 1 };
    const hint = `The work is in place. Put ${program} on PATH, or run \`agentpack continue\` to print the handoff.`;
    throw new AgentpackError("no-client", `${program} could not be started (${oneLine(error.message, 200)}).`, hint);
  },
});

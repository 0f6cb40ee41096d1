import { resolve } from "node:path";
import { latestTranscript, readTranscript, TRANSCRIPT_CLIENTS } from "@agentpack/clients";
import { AgentpackError, type Finding, oneLine } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { count, fields, minute } from "../format/layout.ts";

const counts = (numbers: Record<string, number>): string =>
  Object.entries(numbers)
    .flatMap(([plural, n]) => (n > 0 ? [count(n, plural.slice(0, -1))] : []))
    .join(", ");

const ranElsewhere = (cwd: string): Finding => ({
  code: "chat-ran-elsewhere",
  message: `The chat ran in ${oneLine(cwd, 300)}, which was taken for the top of this worktree.`,
  hint: "Its edits are not copied. See which of them are here: git status",
});

export const importChat: Command = command({
  description: "Recover a chat from its client's transcript, to go on in another",
  examples: ["import --from claude --latest", "import --from codex rollout.jsonl"],
  args: { file: { description: "The transcript", optional: true } },
  flags: {
    from: {
      description: "The client that wrote it",
      values: TRANSCRIPT_CLIENTS,
      placeholder: "source",
      required: true,
    },
    latest: { description: "Take the newest transcript of this worktree", type: "switch" },
  },
  async run({ from, file: typed, latest }, { open, locate, cwd }) {
    if (latest === (typed !== undefined)) {
      const message = latest ? "Name a transcript or use --latest, not both." : "Name a transcript, or use --latest.";
      throw new AgentpackError("usage", message, `Run: agentpack import --from ${from} --latest`);
    }
    const [pack, { root }] = await Promise.all([open(), locate()]);
    const file =
      typed === undefined ? await latestTranscript(from, root, process.env) : resolve(cwd, typed.replaceAll("\\", "/"));
    const { chat, input, skipped, ...origin } = await readTranscript(from, file, root);
    const imported = await pack.with({ client: from, chat }).importChat(input);
    const warnings = origin.elsewhere ? [ranElsewhere(origin.cwd)] : [];
    const lines = fields(
      {
        Read: file,
        Chat: `${from} ${chat}, last active ${minute(input.at)}`,
        Added: imported.changed ? counts(imported.added) || "its latest state" : "nothing new",
        Skipped: counts(skipped),
        Next: "agentpack resume",
      },
      500,
    );
    const json = { client: from, chat, file, ...imported, skipped, warnings };
    return { json, text: lines.join("\n"), findings: warnings };
  },
});

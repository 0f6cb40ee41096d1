import { type Command, command } from "../args/command.ts";
import { bash } from "../completion/bash.ts";
import { fish } from "../completion/fish.ts";
import { storedCandidates } from "../completion/stored.ts";
import { completionTable } from "../completion/table.ts";
import { zsh } from "../completion/zsh.ts";
import { agentpack } from "./index.ts";

export const completion: Command = command({
  description: "Print a shell's completion script; its first lines say how to load it",
  examples: ["completion bash"],
  args: { shell: { description: "The shell", values: ["bash", "zsh", "fish"] } },
  flags: {
    ids: { description: "Used by the script, to list the ids of", values: ["tasks", "checkpoints"] },
  },
  async run({ shell, ids }, { openSilently }) {
    const dialect = { bash, zsh, fish }[shell];
    if (ids) {
      const candidates = await storedCandidates(ids, async () => (await openSilently(".")).pack);
      return {
        json: { shell, ids: candidates.map(({ word }) => word) },
        text: candidates.map(dialect.line).join("\n"),
      };
    }
    const script = dialect.script(await completionTable(agentpack));
    return { json: { shell, script }, text: script };
  },
});

import { type Command, command } from "../args/command.ts";
import { bash } from "../completion/bash.ts";
import { fish } from "../completion/fish.ts";
import { completionTable } from "../completion/table.ts";
import { zsh } from "../completion/zsh.ts";
import { agentpack } from "./index.ts";

export const completion: Command = command({
  description: "Print a shell's completion script; its first lines say how to load it",
  examples: ["completion bash"],
  args: { shell: { description: "The shell", values: ["bash", "zsh", "fish"] } },
  async run({ shell }) {
    const script = { bash, zsh, fish }[shell](await completionTable(agentpack));
    return { json: { shell, script }, text: script };
  },
});

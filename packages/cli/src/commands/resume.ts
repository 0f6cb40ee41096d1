import { inputs, plainText } from "@agentpack/core";
import { type Command, command, type Flags } from "../args/command.ts";

export const RESUME_FLAGS = {
  preset: { description: "A preset token budget", values: inputs.resume.entries.preset.wrapped.options },
  budget: { description: "The most tokens to use; overrides --preset", type: "integer", placeholder: "tokens" },
  query: { description: "Put records about this subject first", type: "text" },
} as const satisfies Flags;

export const resume: Command = command({
  description: "Print the handoff: the summary of the work that the next agent gets",
  examples: ["resume", 'resume --preset quick --query "retry"'],
  flags: {
    ...RESUME_FLAGS,
    chat: { description: "Continue from this chat: its id, or the start of it", placeholder: "id" },
  },
  async run(input, { open }) {
    const json = await (await open()).resume(input);
    return { json, text: plainText(json.markdown) };
  },
});

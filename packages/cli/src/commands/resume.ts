import { inputs, plainText } from "@agentpack/core";
import { type Command, command, type Flags } from "../args/command.ts";

export const RESUME_FLAGS = {
  preset: { description: "A named budget", values: inputs.resume.entries.preset.wrapped.options },
  budget: { description: "The most tokens to use; wins over --preset", type: "integer", placeholder: "tokens" },
  query: { description: "Put records about this first", type: "text" },
} as const satisfies Flags;

export const resume: Command = command({
  description: "Give back where the task stands, within a token budget",
  examples: ["resume", 'resume --preset quick --query "retry"'],
  flags: {
    ...RESUME_FLAGS,
    chat: { description: "Go on from this chat: its id, or the start of it", placeholder: "id" },
  },
  async run(input, { open }) {
    const json = await (await open()).resume(input);
    return { json, text: plainText(json.markdown) };
  },
});

import { type Command, command } from "../args/command.ts";
import { recorded } from "../format/recorded.ts";

export const note: Command = command({
  description: "Leave a note for whoever comes next",
  examples: ['note "Staging is down until Monday"'],
  args: { text: { description: "The note", type: "text" } },
  async run(input, { open, key }) {
    return recorded(await (await open()).note({ ...input, key }));
  },
});

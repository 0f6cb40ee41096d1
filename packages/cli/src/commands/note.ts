import { ROLES } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { recorded } from "../format/recorded.ts";

export const note: Command = command({
  description: "Leave a note for the next agent, or for one role",
  examples: ['note "The sandbox gateway is down until Monday"', 'note "Look at the refund path" --to reviewer'],
  args: { text: { description: "The note", type: "text" } },
  flags: { to: { description: "Show it in this role's resume", values: ROLES } },
  async run(input, { open, key }) {
    return recorded(await (await open()).note({ ...input, key }));
  },
});

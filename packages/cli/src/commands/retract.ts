import { oneLine } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";

export const retract: Command = command({
  description: "Withdraw a wrong record, so that handoffs leave it out",
  examples: ['retract <id> --reason "Misread the log"'],
  args: { id: { description: "The record's id, or the start of it" } },
  flags: { reason: { description: "What was wrong with it", type: "text" } },
  async run(input, { open, key }) {
    const json = await (await open()).retract({ ...input, key });
    return { json, text: `Retracted ${oneLine(String(json.event.target))}` };
  },
});

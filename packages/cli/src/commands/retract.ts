import { oneLine } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";

export const retract: Command = command({
  description: "Take a wrong record out of the resume",
  examples: ['retract <id> --reason "Misread the log"'],
  args: { id: { description: "The record's id, or its start" } },
  flags: { reason: { description: "What was wrong with it", type: "text" } },
  async run(input, { open, key }) {
    const json = await (await open()).retract({ ...input, key });
    return { json, text: `Retracted ${oneLine(String(json.event.target))}` };
  },
});

import { type Command, command } from "../args/command.ts";

export const report: Command = command({
  description: "Write the final handoff, fit to paste into a pull request",
  examples: ["report"],
  async run(_, { open }) {
    const json = await (await open()).report();
    return { json, text: json.markdown };
  },
});

import { type Command, command } from "../args/command.ts";
import { WITH_CHATS } from "../args/with-chats.ts";

export const report: Command = command({
  description: "Write the final handoff, fit to paste into a pull request",
  examples: ["report"],
  flags: WITH_CHATS,
  async run(input, { open }) {
    const json = await (await open()).report(input);
    return { json, text: json.markdown };
  },
});

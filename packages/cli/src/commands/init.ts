import { initPack } from "@agentpack/store-fs";
import { type Command, command } from "../args/command.ts";
import { fields } from "../format/layout.ts";

export const init: Command = command({
  description: "Make a pack for this project",
  examples: ["init", "init --gitignore local"],
  flags: {
    gitignore: {
      description: "Where to ignore the pack, by default in the project's .gitignore",
      placeholder: "where",
      values: ["project", "local", "user", "none"],
    },
  },
  async run(input, context) {
    const json = await initPack(await context.locate(), input);
    const lines = fields({
      [json.created ? "Created" : "Already there"]: json.packDir,
      "Ignored in": json.ignoreFile,
      Next: json.created && 'agentpack task start "<title>"',
    });
    return { json, text: lines.join("\n") };
  },
});

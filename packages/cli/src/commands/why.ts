import { describeWhy } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { clock, day } from "../format/time.ts";

export const why: Command = command({
  description: "Find the request that led to a file's lines, and whether the tests passed on them",
  examples: ["why src/pay.ts", "why src/pay.ts:42", "why src/pay.ts:40-60"],
  args: { file: { description: "A path, which may end in :<line> or :<from>-<to>" } },
  async run(input, { open }) {
    const json = await (await open()).why(input);
    return { json, text: describeWhy(json, (ts) => `${day(ts)} ${clock(ts)}`).join("\n") };
  },
});

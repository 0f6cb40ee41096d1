import { oneLine } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { columns, orElse } from "../format/layout.ts";
import { recorded } from "../format/recorded.ts";
import { paint } from "../terminal/colour.ts";

const add = command({
  description: "Record what you learned from a file, bound to its content",
  examples: ['source add src/pay.ts:10-40 --summary "Retries live here; no idempotency key"'],
  args: { file: { description: "A path, which may end in :<from>-<to> for some of its lines" } },
  flags: {
    summary: { description: "The conclusion", type: "text", required: true },
    snippet: { description: "A short quotation to keep with it", type: "text" },
  },
  async run({ file, ...input }, { open, key }) {
    return recorded(await (await open()).recordSource({ ...input, path: file, key }));
  },
});

const status = command({
  description: "Check the conclusions against the files",
  examples: ["source status --changed --missing"],
  args: { path: { description: "Only this file or folder", optional: true } },
  flags: {
    changed: { description: "Only those whose file changed", type: "switch" },
    missing: { description: "Only those whose file is gone", type: "switch" },
  },
  async run(input, { open }) {
    const json = await (await open()).sourceStatus(input);
    const rows = json.sources.map(({ status, path, lines, summary }) => [
      paint(status === "changed" || status === "missing" ? "yellow" : "green", status),
      oneLine(`${path}${lines ? `:${lines.join("-")}` : ""}: ${summary}`),
    ]);
    const filtered = input.changed || input.missing || input.path;
    return { json, text: orElse(columns(rows), filtered ? "No source conclusion matches." : "No source conclusions.") };
  },
});

export const source: Group = {
  description: "Record conclusions about files, and see which still hold",
  examples: [add.examples[0], "source status"],
  commands: { add, status },
};

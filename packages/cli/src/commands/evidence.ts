import { inputs, oneLine } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { checkLine } from "../format/evidence.ts";
import { columns, orElse } from "../format/layout.ts";
import { recorded } from "../format/recorded.ts";

const add = command({
  description: "Store the output of a check that ran elsewhere; its freshness is unknown, so prefer `run`",
  examples: ['evidence add --file test.log --command "npm test" --exit-code 0'],
  flags: {
    file: { description: "A file that holds the output", placeholder: "path" },
    content: { description: "The output itself, in place of --file", type: "text" },
    kind: { description: "What it is, such as test-output" },
    command: { description: "The command that produced the output", type: "text" },
    exitCode: { description: "That command's exit code", type: "integer" },
    family: { description: "The kind of check", values: inputs.addEvidence.entries.family.wrapped.options },
  },
  async run({ file, ...input }, { open, key }) {
    return recorded(await (await open()).addEvidence({ ...input, path: file, key }));
  },
});

const list = command({
  description: "List the results of checks, and whether each is fresh or stale",
  examples: ["evidence list --brief"],
  flags: { brief: { description: "Only the latest result of each kind of check", type: "switch" } },
  async run(input, { open }) {
    const json = await (await open()).listEvidence(input);
    const rows = json.evidence.map((check) => [oneLine(check.id), check.family, checkLine(check)]);
    return { json, text: orElse(columns(rows), "No evidence. Record a check with `agentpack run -- <command>`.") };
  },
});

export const evidence: Group = {
  description: "Add and list the results of checks",
  examples: ["evidence list", add.examples[0]],
  commands: { add, list },
};

import { inputs } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { usage } from "../args/mistakes.ts";
import { claimLine } from "../format/claims.ts";
import { orElse } from "../format/layout.ts";
import { recorded } from "../format/recorded.ts";

const make = command({
  description: "Say that a check passed or failed, and hear what the evidence says",
  examples: ["claim test --passed"],
  args: { family: { description: "The kind of check", values: inputs.claim.entries.family.options } },
  flags: {
    passed: { description: "It passes", type: "switch" },
    failed: { description: "It fails", type: "switch" },
    retract: { description: "Withdraw the earlier claim", type: "switch" },
    note: { description: "What else to know", type: "text" },
  },
  async run({ family, note, ...switches }, { open, key }) {
    const [outcome, second] = inputs.claim.entries.outcome.options.filter((name) => switches[name]);
    if (!outcome || second) throw usage("A claim needs exactly one outcome.", "Pass --passed, --failed or --retract.");
    const json = await (await open()).claim({ family, outcome, note, key });
    return { json, text: [recorded(json).text, ...(json.claim ? [claimLine(json.claim)] : [])].join("\n") };
  },
});

const list = command({
  description: "List the standing claims with their verdicts",
  examples: ["claim list"],
  async run(_, { open }) {
    const json = await (await open()).listClaims();
    return { json, text: orElse(json.claims.map(claimLine), "No claims.") };
  },
});

export const claim: Group = {
  description: make.description,
  examples: [make.examples[0], list.examples[0]],
  default: make,
  commands: { list },
};

import { inputs } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { usage } from "../args/mistakes.ts";
import { claimLine } from "../format/claims.ts";
import { orElse } from "../format/layout.ts";
import { recorded } from "../format/recorded.ts";

const make = command({
  description: "Claim that a check passed or failed, and see whether the recorded results agree",
  examples: ["claim test --passed"],
  args: { family: { description: "The kind of check", values: inputs.claim.entries.family.options } },
  flags: {
    passed: { description: "Claim that it passes", type: "switch" },
    failed: { description: "Claim that it fails", type: "switch" },
    retract: { description: "Withdraw the earlier claim", type: "switch" },
    note: { description: "A note to store with the claim", type: "text" },
  },
  async run({ family, note, ...switches }, { open, key }) {
    const [outcome, second] = inputs.claim.entries.outcome.options.filter((name) => switches[name]);
    if (!outcome || second) throw usage("A claim needs exactly one outcome.", "Pass --passed, --failed or --retract.");
    const json = await (await open()).claim({ family, outcome, note, key });
    return { json, text: [recorded(json).text, ...(json.claim ? [claimLine(json.claim)] : [])].join("\n") };
  },
});

const list = command({
  description: "List the current claims, and whether the recorded results agree",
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

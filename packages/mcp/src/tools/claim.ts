import { inputs } from "@agentpack/core";
import { claimHolds, describeClaim } from "@agentpack/core/internal";
import { operation, type Tool } from "../tool.ts";

export const claim: Tool = {
  description: "Call before you say that a check passed or failed. Replies whether the recorded runs agree.",
  operation: operation(inputs.claim, ["family", "outcome", "note"], async (pack, input) => {
    const judged = (await pack.claim(input)).claim;
    if (!judged) return `Withdrew the ${input.family} claim.`;
    const advice = claimHolds(judged) ? [] : ["Run the check as `agentpack run -- <command>` before you report it."];
    return [describeClaim(judged), ...judged.bought, ...advice].join("\n");
  }),
};

import { inputs } from "@agentpack/core";
import { describeClaim } from "@agentpack/core/internal";
import { operation, type Tool } from "../tool.ts";

export const claim: Tool = {
  description: "Before you say that a check passed or failed, claim it here. Replies with the evidence's verdict.",
  operation: operation(inputs.claim, ["family", "outcome", "note"], async (pack, input) => {
    const judged = (await pack.claim(input)).claim;
    if (!judged) return `Withdrew the ${input.family} claim.`;
    const holds = judged.verdict === "supported" || judged.verdict === "acknowledged" || judged.docsOnly;
    return (
      describeClaim(judged) + (holds ? "" : "\nRun the check as `agentpack run -- <command>` before you report it.")
    );
  }),
};

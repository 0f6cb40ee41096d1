import * as v from "valibot";
import { consult } from "./consult.ts";
import type { Stage } from "./stage.ts";

const schema = v.object({
  size: v.pipe(v.string(), v.toLowerCase(), v.picklist(["small", "large"])),
  reason: v.optional(v.string(), ""),
});

export const triage: Stage = {
  role: "scout",
  agent: "planning",
  async run(_, tools) {
    const { size, reason } = await consult(tools, "triage", { Request: tools.passport.objective }, schema);
    const [next, route] =
      size === "small" ? (["quick", "one quick fix in place"] as const) : (["research", "the full pipeline"] as const);
    return { summary: `The request is ${size}, so it gets ${route}. ${reason}`, progress: { next } };
  },
};

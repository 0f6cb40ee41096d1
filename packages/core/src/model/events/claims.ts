import { FAMILIES } from "@agentpack/checks";
import * as v from "valibot";
import { maybeText } from "./fields.ts";

export const CLAIM_OUTCOMES = ["passed", "failed", "retract"] as const;

export const claimEvents = {
  /** Supersedes the family's earlier claim. `retract` leaves the family without one. */
  claim: v.object({ family: v.picklist(FAMILIES), outcome: v.picklist(CLAIM_OUTCOMES), note: maybeText }),
};

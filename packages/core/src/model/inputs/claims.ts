import { FAMILIES } from "@agentpack/checks";
import * as v from "valibot";
import { flag, maybeText, writeInput } from "../../base/input/fields.ts";
import { CLAIM_OUTCOMES } from "../events/claims.ts";

export const claimInputs = {
  claim: writeInput({ family: v.picklist(FAMILIES), outcome: v.picklist(CLAIM_OUTCOMES), note: maybeText }),
  listClaims: v.strictObject({}),
  /** With `text`, a closing message's claims are judged in place of the recorded ones. `strict` trusts only live evidence. */
  auditClaims: v.strictObject({ text: v.optional(v.string()), strict: flag }),
  /** Only `withChats` puts anything that was said in a chat into it. `branch` stands in for the checked-out one. */
  report: v.strictObject({ withChats: flag, branch: maybeText }),
};

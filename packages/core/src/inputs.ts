import type * as v from "valibot";
import { briefingInputs } from "./briefings/inputs.ts";
import { bundleInputs } from "./bundles/inputs.ts";
import { checkpointInputs } from "./checkpoints/inputs.ts";
import { claimInputs } from "./claims/inputs.ts";
import { evidenceInputs } from "./evidence/inputs.ts";
import { markdownInputs } from "./markdown/inputs.ts";
import { passportInputs } from "./passport/inputs.ts";
import { planInputs } from "./plan/inputs.ts";
import { recordInputs } from "./records/inputs.ts";
import { restoreInputs } from "./restore/inputs.ts";
import { resumeInputs } from "./resume/inputs.ts";
import { rootInputs } from "./roots/inputs.ts";
import { searchInputs } from "./search/inputs.ts";
import { secretsInputs } from "./secrets/inputs.ts";
import { sourceInputs } from "./sources/inputs.ts";
import { storageInputs } from "./storage/inputs.ts";
import { chatInputs } from "./work/chats/inputs.ts";

/** The input schema of each `Pack` method. Tools in other systems derive from these. */
export const inputs = {
  ...passportInputs,
  ...planInputs,
  ...recordInputs,
  ...sourceInputs,
  ...evidenceInputs,
  ...checkpointInputs,
  ...restoreInputs,
  ...storageInputs,
  ...secretsInputs,
  ...claimInputs,
  ...searchInputs,
  ...briefingInputs,
  ...rootInputs,
  ...bundleInputs,
  ...chatInputs,
  ...markdownInputs,
  ...resumeInputs,
};

export type OperationName = keyof typeof inputs;

/** What the `Pack` method of that name takes. */
export type Input<Name extends OperationName> = v.InferOutput<(typeof inputs)[Name]>;

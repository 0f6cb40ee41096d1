import type * as v from "valibot";
import { bundleInputs } from "./bundles.ts";
import { chatInputs } from "./chats.ts";
import { checkpointInputs } from "./checkpoints.ts";
import { evidenceInputs } from "./evidence.ts";
import { pastInputs } from "./past.ts";
import { planInputs } from "./plans.ts";
import { recordInputs } from "./records.ts";
import { resumeInputs } from "./resume.ts";
import { searchInputs } from "./search.ts";
import { secretsInputs } from "./secrets.ts";
import { sourceInputs } from "./sources.ts";
import { passportInputs } from "./tasks.ts";

/** The input schema of each `Pack` method. Tools in other systems derive from these. */
export const inputs = {
  ...passportInputs,
  ...planInputs,
  ...recordInputs,
  ...sourceInputs,
  ...evidenceInputs,
  ...checkpointInputs,
  ...secretsInputs,
  ...searchInputs,
  ...bundleInputs,
  ...chatInputs,
  ...pastInputs,
  ...resumeInputs,
};

export type OperationName = keyof typeof inputs;

/** What the `Pack` method of that name takes. */
export type Input<Name extends OperationName> = v.InferOutput<(typeof inputs)[Name]>;

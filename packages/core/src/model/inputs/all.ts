import type * as v from "valibot";
import { briefingInputs } from "./briefings.ts";
import { bundleInputs } from "./bundles.ts";
import { chatInputs } from "./chats.ts";
import { checkpointInputs } from "./checkpoints.ts";
import { claimInputs } from "./claims.ts";
import { evidenceInputs } from "./evidence.ts";
import { markdownInputs } from "./markdown.ts";
import { pastInputs } from "./past.ts";
import { planInputs } from "./plans.ts";
import { recordInputs } from "./records.ts";
import { restoreInputs } from "./restore.ts";
import { resumeInputs } from "./resume.ts";
import { storageInputs } from "./retention.ts";
import { rootInputs } from "./roots.ts";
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
  ...restoreInputs,
  ...storageInputs,
  ...secretsInputs,
  ...claimInputs,
  ...searchInputs,
  ...briefingInputs,
  ...rootInputs,
  ...bundleInputs,
  ...chatInputs,
  ...pastInputs,
  ...markdownInputs,
  ...resumeInputs,
};

export type OperationName = keyof typeof inputs;

/** What the `Pack` method of that name takes. */
export type Input<Name extends OperationName> = v.InferOutput<(typeof inputs)[Name]>;

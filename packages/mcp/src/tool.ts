import type { Pack } from "@agentpack/core";
import type * as v from "valibot";

export type Arguments = Record<string, unknown>;

/** One use case of the Pack, and the wording of its result. */
export interface Operation {
  /** All that it accepts. */
  entries: v.ObjectEntries;
  /** The fields that `tools/list` shows. Agents pay for each one in every chat. */
  listed: string[];
  run(pack: Pack, input: Arguments): Promise<string>;
}

export type Tool = {
  description: string;
  readOnly?: true;
  /** It is about no one task, so `task` is not listed. */
  spansTasks?: true;
} & ({ operation: Operation } | { actions: Record<string, Operation> });

export function operation<Schema extends v.GenericSchema & { entries: v.ObjectEntries }>(
  schema: Schema,
  listed: (keyof Schema["entries"] & string)[],
  run: (pack: Pack, input: v.InferOutput<Schema>) => Promise<string>,
): Operation {
  // The Pack checks each input against this same schema.
  return { entries: schema.entries, listed, run: (pack, input) => run(pack, input as v.InferOutput<Schema>) };
}

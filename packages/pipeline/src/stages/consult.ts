import { AgentpackError, oneLine } from "@agentpack/core";
import type * as v from "valibot";
import type { Material, PromptName } from "../prompts.ts";
import { readReply } from "../reply.ts";
import type { Specialist, Tools } from "./stage.ts";

/** Asks for an object, and asks once more if the reply does not parse. Neither reply is lost. */
export async function consult<Schema extends v.GenericSchema>(
  tools: Tools,
  prompt: PromptName,
  material: Material,
  schema: Schema,
  specialist?: Specialist,
): Promise<v.InferOutput<Schema>> {
  const first = await tools.agent(prompt, material, specialist);
  const read = readReply(schema, first);
  if ("value" in read) return read.value;
  const complaint = { [`An earlier reply, which could not be used because ${read.problem}`]: first };
  const second = await tools.agent(prompt, { ...material, ...complaint }, specialist);
  const again = readReply(schema, second);
  if ("value" in again) return again.value;
  const content = `${first}\n\n---\n\n${second}`;
  const { event } = await tools.pack.addEvidence({ kind: `unusable ${prompt} replies`, content, family: "other" });
  throw new AgentpackError(
    "agent-failed",
    `The ${prompt} reply did not parse, twice: ${again.problem}. It began "${oneLine(second, 120)}".`,
    `Read both with \`agentpack show ${event.id}\`, or try another --model.`,
  );
}

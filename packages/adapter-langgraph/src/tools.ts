import { AgentpackError, type Input, inputs, type Pack, suggest } from "@agentpack/core";
import { type StructuredToolInterface, type ToolRunnableConfig, tool } from "@langchain/core/tools";
import type { JSONSchema } from "@langchain/core/utils/json_schema";
import { getCurrentTaskInput } from "@langchain/langgraph";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { isKeyed, keyedPack } from "./keyed-pack.ts";
import { OFFERED, ON_REQUEST, type Operation, WITHHELD_FIELDS } from "./operations.ts";
import { openPack, type PackSource } from "./pack-source.ts";
import { visitOf } from "./visit.ts";

/** The risky tools that the model may have as well. */
export interface PassportToolsOptions {
  /** Adds tools that reach beyond the pack: `run` executes any command, and `restore` overwrites files. */
  allow?: readonly ("run" | "restore")[];
}

const OUTPUT_TAIL = 4000;

/** Strict, so that a withheld field is refused and not merely unlisted. */
function schemaOf(operation: Operation): JSONSchema {
  const entries = Object.entries(inputs[operation].entries).filter(([name]) => !WITHHELD_FIELDS.includes(name));
  // What JSON Schema cannot say, the pack still checks.
  const { $schema, ...schema } = toJsonSchema(v.strictObject(Object.fromEntries(entries)), { errorMode: "ignore" });
  return schema as JSONSchema;
}

async function packFor<State>(source: PackSource<State>, config: ToolRunnableConfig): Promise<Pack> {
  if (isKeyed(source)) return source;
  const visit = visitOf(config);
  const pack = await openPack(source, () => getCurrentTaskInput<State>(config), config, visit?.taskId);
  // A call's id alone is no key: some models count from one in every chat. And a replay asks the model again.
  return visit ? keyedPack(pack, visit) : pack;
}

async function call(pack: Pack, operation: Operation, input: unknown, { signal }: ToolRunnableConfig): Promise<string> {
  if (operation === "resume") return (await pack.resume(input as Input<"resume">)).markdown;
  if (operation === "run") {
    const { exitCode, startError, evidence } = await pack.run(input as Input<"run">, { signal });
    const { output } = await pack.show({ id: evidence.id });
    return JSON.stringify({ exitCode, startError, evidence, output: output?.slice(-OUTPUT_TAIL) });
  }
  const result = await (pack[operation] as (input: unknown) => Promise<object>)(input);
  // The model would pay to read back what it has just written.
  const { event, ...rest } = result as { event?: { id: string } };
  return JSON.stringify(event && operation !== "show" ? { id: event.id, ...rest } : result);
}

function descriptions({ allow = [] }: PassportToolsOptions): [Operation, string][] {
  const unknown = allow.find((name) => !Object.hasOwn(ON_REQUEST, name));
  if (unknown !== undefined) {
    const hint = suggest(unknown, Object.keys(ON_REQUEST));
    throw new AgentpackError("invalid-input", `"${unknown}" is not a tool that can be allowed.`, hint);
  }
  const allowed = Object.fromEntries(allow.map((name) => [name, ON_REQUEST[name]]));
  return Object.entries({ ...OFFERED, ...allowed }) as [Operation, string][];
}

/**
 * The pack's operations as LangChain tools, named like `agentpack_record_decision`. They answer in JSON, and a
 * refusal is the answer `{"error":{"code","message","hint"}}`, so that the model can correct its call.
 */
export function passportTools<State = unknown>(
  pack: PackSource<State>,
  options: PassportToolsOptions = {},
): StructuredToolInterface[] {
  return descriptions(options).map(([operation, description]) => {
    const name = `agentpack_${operation.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`;
    const answer = async (input: unknown, config: ToolRunnableConfig) => {
      try {
        return await call(await packFor(pack, config), operation, input, config);
      } catch (error) {
        if (!(error instanceof AgentpackError)) throw error;
        return JSON.stringify({ error: { code: error.code, message: error.message, hint: error.hint } });
      }
    };
    return tool(answer, { name, description, schema: schemaOf(operation), verboseParsingErrors: true });
  });
}

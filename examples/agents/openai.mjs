import { PassportRunner } from "@agentpack/adapter-openai-agents";
import { Agent, tool } from "@openai/agents-core";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents-core/testing";

/** Stands in for a model. `reply` gets the instructions and the last item, and gives a tool call or closing words. */
export function scripted(reply) {
  const step = modelResponder(async ({ index, request: { systemInstructions, input } }) => {
    const next = await reply(systemInstructions, JSON.stringify(input.at(-1)));
    if (next.type) return [next];
    return [next.name ? functionCall(next.name, next.args, { callId: `call_${index}` }) : assistantMessage(next)];
  });
  return new ScriptedModel(Array(20).fill(step));
}

export const functionsOf = (tools) =>
  tools.map(({ run, schema, ...about }) => tool({ ...about, parameters: schema, execute: run }));

export async function ask(pack, tools, reply, request, agentpack) {
  const model = scripted(reply);
  const agent = new Agent({ name: "Coder", instructions: "You write code.", model, tools: functionsOf(tools) });
  return (await new PassportRunner(pack, { tracingDisabled: true, agentpack }).run(agent, request)).finalOutput;
}

import { passportMiddleware } from "@agentpack/adapter-langgraph/middleware";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, createAgent, tool } from "langchain";

/** Stands in for a model. `reply` gets the instructions and the last message, and gives a tool call or closing words. */
class Scripted extends BaseChatModel {
  constructor(reply) {
    super({});
    this.reply = reply;
  }
  _llmType() {
    return "scripted";
  }
  bindTools() {
    return this;
  }
  async _generate(messages) {
    const next = await this.reply(messages[0].text, messages.at(-1).text);
    const fields = next.name ? { content: "", tool_calls: [{ ...next, id: `call_${messages.length}` }] } : next;
    return { generations: [{ text: "", message: new AIMessage(fields) }] };
  }
}

export const agentOf = (pack, tools, reply, { agentpack, ...options } = {}) =>
  createAgent({
    model: new Scripted(reply),
    systemPrompt: "You write code.",
    tools: tools.map(({ run, ...about }) => tool(run, about)),
    middleware: [passportMiddleware(pack, agentpack)],
    ...options,
  });

export async function ask(pack, tools, reply, request, agentpack) {
  const { messages } = await agentOf(pack, tools, reply, { agentpack }).invoke({ messages: request });
  return messages.at(-1).text;
}

import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";

const FIXED = "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n";

/** Each role's tool calls, and its last word. A call is skipped where the resume already shows `done`. */
const SCRIPTS = {
  scout: {
    calls: [
      { name: "agentpack_record_source", args: { path: "src/total.mjs", summary: "reduce has no start value" } },
      { name: "agentpack_note", args: { text: "An empty cart throws", to: "builder" } },
    ],
    reply: "Found the fault in src/total.mjs",
  },
  builder: {
    calls: [
      { name: "agentpack_record_decision", args: { text: "Start the sum at zero" }, done: "Start the sum at zero" },
      { name: "write_file", args: { path: "src/total.mjs", content: FIXED } },
    ],
    reply: "An empty cart now totals zero",
  },
  reviewer: {
    calls: [
      { name: "agentpack_run", args: { command: ["node", "--test"] } },
      { name: "agentpack_verify_task", args: { status: "passed" } },
    ],
    reply: "Ran the tests on the fix",
  },
};

/** Stands in for a real chat model. Like one, it knows only its messages: the role, the resume and its own turns. */
export class ScriptedModel extends BaseChatModel {
  constructor(beforeTurn) {
    super({});
    this.beforeTurn = beforeTurn;
  }

  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate([system, resume, ...turns]) {
    const role = Object.keys(SCRIPTS).find((name) => system.text.includes(`task's ${name}`));
    const { calls, reply } = SCRIPTS[role];
    const turn = turns.filter((message) => message.type === "ai").length;
    const call = calls.filter(({ done }) => !done || !resume.text.includes(done))[turn];
    await this.beforeTurn(`${role}: ${call?.name ?? reply}`);
    const tool_calls = call ? [{ id: `call_${turn}`, name: call.name, args: call.args }] : [];
    const message = new AIMessage({ content: call ? "" : reply, tool_calls });
    return { generations: [{ text: message.text, message }] };
  }
}

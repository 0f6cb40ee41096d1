/** One reply of the model: a tool call, or else text that ends the turn. */
export interface Step {
  text?: string;
  tool?: string;
  /** Codex names an MCP server apart from its tool. */
  namespace?: string;
  /** A string for Codex's free-form tools. */
  input?: object | string;
  /** The size of the request, as reported. A large one makes the client compact. */
  tokens?: number;
  /** Refuses the request with HTTP 400 and this message. */
  error?: string;
}

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, value: object = {}) => `event: ${type}\n${data({ type, ...value })}`;

export function anthropic({ text, tool, input, tokens = 100 }: Step, id: string): string[] {
  const usage = { input_tokens: tokens, output_tokens: 10 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const block = tool ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} } : { type: "text", text: "" };
  const delta = tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text };
  return [
    event("message_start", { message }),
    event("content_block_start", { index: 0, content_block: block }),
    event("content_block_delta", { index: 0, delta }),
    event("content_block_stop", { index: 0 }),
    event("message_delta", { delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage }),
    event("message_stop"),
  ];
}

function responsesItem({ text, tool, namespace, input }: Step, id: string) {
  if (!tool) return { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] };
  const call = { call_id: `call_${id}`, name: tool };
  if (typeof input === "string") return { type: "custom_tool_call", ...call, input };
  return { type: "function_call", ...call, namespace, arguments: JSON.stringify(input) };
}

export function responses(step: Step, id: string): string[] {
  const { tokens = 100 } = step;
  const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
  return [
    event("response.created", { response: { id } }),
    event("response.output_item.done", { item: responsesItem(step, id) }),
    event("response.completed", { response: { id, usage } }),
  ];
}

export function gemini({ text, tool, input, tokens = 100 }: Step): string[] {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 };
  return [data({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata })];
}

export function chatCompletions({ text, tool, input, tokens = 100 }: Step, id: string): string[] {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const delta = { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) };
  const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
  return [
    data({ id, choices: [{ index: 0, delta }] }),
    data({ id, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage }),
    "data: [DONE]\n\n",
  ];
}

/** One reply of the model. Text without a tool call ends the turn. */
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
  /** Refuses this request and all later ones with HTTP 429, as when a subscription is used up. */
  limit?: boolean;
  /** The client is killed while it waits for this reply. */
  kill?: boolean;
}

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, value: object = {}) => `event: ${type}\n${data({ type, ...value })}`;

export function anthropic({ text, tool, input, tokens = 100 }: Step, id: string): string[] {
  const usage = { input_tokens: tokens, output_tokens: 10 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const words = [
    { type: "text", text: "" },
    { type: "text_delta", text },
  ];
  const call = [
    { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ];
  return [
    event("message_start", { message }),
    ...[...(text ? [words] : []), ...(tool ? [call] : [])].flatMap(([content_block, delta], index) => [
      event("content_block_start", { index, content_block }),
      event("content_block_delta", { index, delta }),
      event("content_block_stop", { index }),
    ]),
    event("message_delta", { delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage }),
    event("message_stop"),
  ];
}

function responsesItems({ text, tool, namespace, input }: Step, id: string): object[] {
  const words = { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] };
  const call =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", namespace, arguments: JSON.stringify(input) };
  return [...(text ? [words] : []), ...(tool ? [{ ...call, call_id: `call_${id}`, name: tool }] : [])];
}

export function responses(step: Step, id: string): string[] {
  const { tokens = 100 } = step;
  const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
  return [
    event("response.created", { response: { id } }),
    ...responsesItems(step, id).map((item) => event("response.output_item.done", { item })),
    event("response.completed", { response: { id, usage } }),
  ];
}

export function gemini({ text, tool, input, tokens = 100 }: Step): string[] {
  const parts = [...(text ? [{ text }] : []), ...(tool ? [{ functionCall: { name: tool, args: input } }] : [])];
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
  const delta = { role: "assistant", content: text, ...(tool ? { tool_calls: [call] } : {}) };
  const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
  return [
    data({ id, choices: [{ index: 0, delta }] }),
    data({ id, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage }),
    "data: [DONE]\n\n",
  ];
}

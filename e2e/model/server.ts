import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic, chatCompletions, gemini, responses, type Step } from "./replies.ts";

const APIS = [
  { path: /^\/v1\/messages(\?|$)/, reply: anthropic },
  { path: /^\/v1\/responses$/, reply: responses },
  { path: /:streamGenerateContent/, reply: gemini },
  { path: /^\/v1\/chat\/completions$/, reply: chatCompletions },
];

export const SUMMARY = "We talked, and there is more to do.";

export interface Model {
  url: string;
  /** The body of each request that took a step, in order. */
  requests: string[];
  close(): void;
}

/** Chooses the reply from a request's body. The client waits for as long as this does. */
export type Script = (body: string) => Step | Promise<Step>;

/** Each of these tells one client that trying again is of no use. */
const LIMIT = {
  headers: { "content-type": "application/json", "x-should-retry": "false" },
  error: { type: "usage_limit_reached", code: 429, message: "You have reached your usage limit." },
};

/** Plays the steps, one to a request, and then says "Done." A step that is to `kill` gets no reply. */
export async function scriptedModel(steps: Step[] | Script, kill?: () => void): Promise<Model> {
  const requests: string[] = [];
  let limited = false;
  const script: Script = Array.isArray(steps) ? () => steps[requests.length - 1] ?? { text: "Done." } : steps;
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const api = APIS.find(({ path }) => path.test(request.url ?? ""));
    if (!api || !body) return void response.writeHead(404).end();
    // A request without tools is the client's own errand, such as a title or a summary, and takes no step.
    const isTurn = JSON.parse(body).tools?.length > 0;
    if (isTurn) requests.push(body);
    const step = isTurn ? await script(body) : { text: SUMMARY };
    if (step.kill) return kill?.();
    limited ||= step.limit === true;
    if (limited) return void response.writeHead(429, LIMIT.headers).end(JSON.stringify({ error: LIMIT.error }));
    if (step.error) {
      const error = { type: "invalid_request_error", code: 400, message: step.error };
      response.writeHead(400, { "content-type": "application/json" });
      return void response.end(JSON.stringify({ type: "error", error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(api.reply(step, randomUUID().replaceAll("-", "")).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

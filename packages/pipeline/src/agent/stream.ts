import type { Headless, HeadlessEvent } from "@agentpack/clients";
import type { AgentOutput } from "./request.ts";

// In characters. A line may hold a whole file or an image that a tool read.
const LIMITS = { line: 32 << 20, message: 4 << 20, total: 512 << 20 };

/** What an agent's output came to. */
export interface Heard {
  /** Its last message, unless it used a tool after that. */
  message: string;
  ended: boolean;
  failure?: string;
  trouble?: string;
  /** The first line that was no JSON. Clients print notices among their events, so it matters only without an end. */
  stray?: string;
}

interface StreamReader {
  /** False once the output is beyond all bounds. */
  push(chunk: string): boolean;
  close(): Heard;
}

/** Reads a client's lines of JSON in bounded memory. */
export function streamReader(client: Headless, onOutput: (output: AgentOutput) => void): StreamReader {
  const heard: Heard = { message: "", ended: false };
  let partLine = "";
  let partMessage = "";
  let total = 0;

  function say(text: string): void {
    if (!text.trim()) return;
    heard.message = text;
    onOutput({ kind: "text", text });
  }

  // Pieces go out as one message, since redaction would miss a secret that is split between two.
  function flush(): void {
    say(partMessage);
    partMessage = "";
  }

  function take({ kind, text }: HeadlessEvent): void {
    if (kind === "delta") partMessage += text;
    else if (kind === "trouble") heard.trouble = text;
    else flush();
    if (kind === "text") say(text);
    else if (kind === "failure") heard.failure ??= text;
    else if (kind === "end") Object.assign(heard, { ended: true, message: text || heard.message });
    else if (kind === "tool") {
      heard.message = "";
      onOutput({ kind, text });
    }
  }

  function parse(line: string): unknown {
    try {
      // The check spares an exception for each line of a flood.
      if (line.startsWith("{")) return JSON.parse(line);
    } catch {
      // Kept as a stray line, below.
    }
    if (line) heard.stray ??= line;
    return undefined;
  }

  function readLine(line: string): void {
    const value = parse(line.trim());
    if (value) for (const event of client.read(value)) take(event);
  }

  return {
    push(chunk) {
      total += chunk.length;
      const lines = chunk.split("\n");
      lines[0] = partLine + lines[0];
      partLine = lines.pop() ?? "";
      for (const line of lines) readLine(line);
      return total <= LIMITS.total && partLine.length <= LIMITS.line && partMessage.length <= LIMITS.message;
    },
    close() {
      readLine(partLine);
      flush();
      return heard;
    },
  };
}

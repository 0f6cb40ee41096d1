import { createReadStream } from "node:fs";
import { TextDecoder } from "node:util";
import { sniffUtf16 } from "@agentpack/core/internal";

/** Longer lines hold images or whole files. */
export const MAX_LINE: number = 8 << 20;

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

async function* texts(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(sniffUtf16(chunk) ?? "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
  yield `${decoder?.decode() ?? ""}\n`;
}

/** The value of each line that is not blank. A line that is too long, or is not JSON, gives `undefined`. */
export async function* jsonLines(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<unknown> {
  let held = "";
  let length = 0;
  for await (const text of texts(chunks)) {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) {
        const line = held.trim();
        if (line || length > MAX_LINE) yield parse(line);
        held = "";
        length = 0;
      }
      length += piece.length;
      held = length > MAX_LINE ? "" : held + piece;
    }
  }
}

export const fileLines = (file: string): AsyncGenerator<unknown> => jsonLines(createReadStream(file));

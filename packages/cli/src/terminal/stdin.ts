import { readSync } from "node:fs";
import { AgentpackError, decodeText } from "@agentpack/core";
import { pause, systemCode } from "./descriptors.ts";

/** Only keeps an endless pipe from filling the memory. Each field has a limit of its own in core. */
const MAX_MIB = 128;

/** All of stdin as text, however it was encoded, without the line break that ends it. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(1 << 16);
  let total = 0;
  for (let size = read(buffer); size > 0; size = read(buffer)) {
    chunks.push(Buffer.from(buffer.subarray(0, size)));
    total += size;
    if (total > MAX_MIB << 20) {
      throw new AgentpackError("over-limit", `Stdin holds more than ${MAX_MIB} MiB.`, "Pipe in the part that matters.");
    }
  }
  return decodeText(Buffer.concat(chunks)).replaceAll("\r\n", "\n").replace(/\n$/, "");
}

function read(buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(0, buffer);
    } catch (error) {
      if (systemCode(error) === "EOF") return 0;
      if (systemCode(error) !== "EAGAIN") throw error;
      pause();
    }
  }
}

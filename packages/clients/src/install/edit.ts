import { addBlock, removeBlock, SHEBANG } from "./blocks.ts";
import { addJson, removeJson } from "./json-parts.ts";
import type { Part } from "./parts.ts";

/** Git may have changed the line endings of a committed file. */
const sameLines = (a: string, b: string): boolean => a.replaceAll("\r\n", "\n") === b;

export function withParts(text: string, parts: Part[]): string {
  return parts.reduce((now, part) => {
    if (part.kind === "file") return sameLines(now, part.text) ? now : part.text;
    return part.kind === "block" ? addBlock(now, part) : addJson(now, part);
  }, text);
}

/** The text without the parts. Null if Agentpack made the file and nothing else has come into it. */
export function withoutParts(text: string, parts: Part[], original: string | null): string | null {
  const rest = parts.reduceRight((now, part) => {
    if (part.kind === "file") return sameLines(now, part.text) ? (original ?? "") : now;
    return part.kind === "block" ? removeBlock(now, part) : removeJson(now, part, original ?? "");
  }, text);
  return original === null && (rest === SHEBANG || /^\s*(\{\s*\}\s*)?$/.test(rest)) ? null : rest;
}

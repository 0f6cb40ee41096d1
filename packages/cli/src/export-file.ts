import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { AgentpackError, decodeText } from "@agentpack/core";

/** More than any seal takes. */
export const SEAL_TOKENS = 24;
const SEAL = /\n<!-- agentpack export \w+ -->$/;
const MAX_EXPORT_BYTES = 16 << 20;
const OTHER_FILE = "Name another file with --output, or remove that one first.";

/** Ends a document with a hash of itself, by which a later export knows that replacing it loses nobody's work. */
export function sealed(text: string): string {
  const body = text.trimEnd();
  return `${body}\n\n<!-- agentpack export ${createHash("sha256").update(body).digest("hex").slice(0, 10)} -->\n`;
}

function isUneditedExport(path: string): boolean {
  const text = decodeText(readFileSync(path)).replaceAll("\r\n", "\n").trimEnd();
  return text === "" || sealed(text.replace(SEAL, "")).trimEnd() === text;
}

/** Never writes over anything but an earlier export. */
export function writeExport(path: string, text: string, hint: string = OTHER_FILE): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !(found.isFile() && found.size <= MAX_EXPORT_BYTES && isUneditedExport(path))) {
    const message = `${path} exists, and is not an export or was edited since.`;
    throw new AgentpackError("file-exists", message, hint);
  }
  replaceFile(path, text);
}

/** Writes the whole file or nothing. What is `secluded` is for its owner alone, as all of a pack is. */
export function replaceFile(path: string, content: string | Uint8Array, secluded = false): void {
  const found = statSync(path, { throwIfNoEntry: false });
  const target = found ? realpathSync(path) : path;
  const temporary = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true, mode: secluded ? 0o700 : undefined });
  try {
    writeFileSync(temporary, content, { flush: true, mode: secluded ? 0o600 : found?.mode });
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

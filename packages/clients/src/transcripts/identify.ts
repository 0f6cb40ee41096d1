import { accessSync, constants, statSync } from "node:fs";
import { basename } from "node:path";
import { AgentpackError, oneLine } from "@agentpack/core";
import { formatOf } from "./formats.ts";
import { TRANSCRIPT_CLIENTS, type TranscriptClient, type TranscriptOrigin } from "./index.ts";
import { absolute, subfolder } from "./paths.ts";
import { allPages } from "./read.ts";

function requireReadable(file: string): void {
  const [shown, hint] = [oneLine(file, 300), "Name a transcript's .jsonl file, or use --latest."];
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new AgentpackError("file-not-found", `There is no file ${shown}.`, hint);
    throw new AgentpackError("io", `Cannot read ${shown} (${code}).`, hint, { cause: error });
  }
  if (!statSync(file).isFile()) throw new AgentpackError("not-a-file", `${shown} is not a file.`, hint);
}

async function originAs(client: TranscriptClient, file: string, root: string): Promise<TranscriptOrigin | undefined> {
  const format = await formatOf(client, file);
  for (const { chat, origin } of allPages(format, root, file)) {
    if (!chat && !origin) continue;
    const cwd = absolute(".", origin ?? root);
    return {
      chat: chat ?? basename(file).replace(/\.jsonl(?:\.zst)?$/, ""),
      cwd,
      elsewhere: subfolder(root, cwd) === null,
    };
  }
  return undefined;
}

export async function identify(client: TranscriptClient, file: string, root: string): Promise<TranscriptOrigin> {
  requireReadable(file);
  const origin = await originAs(client, file, root);
  if (origin) return origin;
  const [shown, { title }] = [oneLine(file, 300), await formatOf(client, file)];
  for (const other of TRANSCRIPT_CLIENTS) {
    if (other === client || !(await originAs(other, file, root))) continue;
    const message = `${shown} is a ${(await formatOf(other, file)).title} transcript, not one of ${title}.`;
    throw new AgentpackError("invalid-input", message, `Run it again with --from ${other}`);
  }
  throw new AgentpackError(
    "invalid-input",
    `${shown} is not a ${title} transcript: no line of it names a chat.`,
    `Run: agentpack import --from ${client} --latest`,
  );
}

import { homedir } from "node:os";
import { AgentpackError, oneLine } from "@agentpack/core";
import { transcriptsIn } from "./files.ts";
import type { Format } from "./format.ts";
import { formatOf } from "./formats.ts";
import type { TranscriptClient } from "./index.ts";
import { absolute, subfolder } from "./paths.ts";
import { allPages } from "./read.ts";

/** Reads no further than it takes to see that a person's chat began in this worktree, and that something happened. */
function belongs(format: Format, file: string, root: string): boolean {
  for (const { origin, delegated, happenings } of allPages(format, root, file)) {
    if (origin === undefined) continue;
    if (delegated || subfolder(root, absolute(".", origin)) === null) return false;
    if (happenings.length > 0) return true;
  }
  return false;
}

export async function findLatest(
  client: TranscriptClient,
  root: string,
  env: Record<string, string | undefined>,
): Promise<string> {
  const format = await formatOf(client);
  if (!format.folder) {
    const hint = `Run: ${format.exportedBy} > chat.json && agentpack import --from ${client} chat.json`;
    throw new AgentpackError("usage", `${format.title} keeps no transcript files to choose from.`, hint);
  }
  const folder = format.folder(env, (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir());
  // The chat that asks is always the newest, and never the one to recover.
  const own = format.chatVariable && env[format.chatVariable];
  // Claude Code's folder names lose characters, so that two projects can share one. Only `cwd` tells them apart.
  for (const { file } of transcriptsIn(folder, format.depth ?? 0, format.files).sort((a, b) => b.written - a.written)) {
    if (own && file.endsWith(`${own}.jsonl`)) continue;
    if (belongs(format, file, root)) return file;
  }
  throw new AgentpackError(
    "file-not-found",
    `There is no ${format.title} transcript of ${oneLine(root, 300)} in ${oneLine(folder, 300)}.`,
    `Name the file: agentpack import --from ${client} <file>`,
  );
}

import { homedir } from "node:os";
import { AgentpackError, oneLine } from "@agentpack/core";
import { transcriptsIn } from "./files.ts";
import { FORMATS } from "./formats.ts";
import type { TranscriptClient } from "./index.ts";
import { fileLines } from "./lines.ts";
import { type Format, Notes } from "./notes.ts";
import { subfolder } from "./paths.ts";
import { unreadable } from "./read.ts";

/** Reads no further than it takes to see that a person's chat began in this worktree, and that something happened. */
async function belongs(format: Format, file: string, root: string): Promise<boolean> {
  const notes = new Notes("");
  const take = format.reader(notes);
  let here = false;
  for await (const line of fileLines(file)) {
    take(line);
    if (notes.cwd === undefined) continue;
    here ||= subfolder(root, notes.cwd) !== null;
    if (!here || notes.delegated) return false;
    if (!notes.empty) return true;
  }
  return false;
}

export async function findLatest(
  client: TranscriptClient,
  root: string,
  env: Record<string, string | undefined>,
): Promise<string> {
  const format = FORMATS[client];
  const folder = format.folder(env, (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir());
  // Claude Code's folder names lose characters, so that two projects can share one. Only `cwd` tells them apart.
  for (const { file } of transcriptsIn(folder, format.depth).sort((a, b) => b.written - a.written)) {
    if (await belongs(format, file, root).catch((error) => unreadable(file, error))) return file;
  }
  throw new AgentpackError(
    "file-not-found",
    `There is no ${format.title} transcript of ${oneLine(root, 300)} in ${oneLine(folder, 300)}.`,
    `Name the file: agentpack import --from ${client} <file>`,
  );
}

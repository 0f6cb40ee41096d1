import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { AgentpackError, oneLine } from "@agentpack/core";
import { transcriptsIn } from "./files.ts";
import { FORMATS } from "./formats.ts";
import { TRANSCRIPT_CLIENTS, type Transcript, type TranscriptClient } from "./index.ts";
import { fileLines } from "./lines.ts";
import { Notes } from "./notes.ts";
import { relocator, subfolder } from "./paths.ts";

export function unreadable(file: string, error: unknown): never {
  if (!(error instanceof Error && "syscall" in error && "code" in error)) throw error;
  const shown = oneLine(file, 300);
  const hint = "Name a transcript's .jsonl file, or use --latest.";
  if (error.code === "ENOENT") throw new AgentpackError("file-not-found", `There is no file ${shown}.`, hint);
  if (error.code === "EISDIR") throw new AgentpackError("not-a-file", `${shown} is not a file.`, hint);
  throw new AgentpackError("io", `Cannot read ${shown} (${error.code}).`, hint, { cause: error });
}

function notTheirs(client: TranscriptClient, file: string, owner: TranscriptClient | undefined): AgentpackError {
  const [shown, { title }] = [oneLine(file, 300), FORMATS[client]];
  return new AgentpackError(
    "invalid-input",
    owner
      ? `${shown} is a ${FORMATS[owner].title} transcript, not one of ${title}.`
      : `${shown} is not a ${title} transcript: no line of it says in which folder a chat ran.`,
    owner ? `Run it again with --from ${owner}` : `Run: agentpack import --from ${client} --latest`,
  );
}

/** Reads a file into `notes`, and returns how many lines it skipped. */
async function gather(client: TranscriptClient, file: string, notes: Notes): Promise<number> {
  const take = FORMATS[client].reader(notes);
  const rivals = TRANSCRIPT_CLIENTS.filter((name) => name !== client).map((name) => {
    const theirs = new Notes("");
    return { name, theirs, take: FORMATS[name].reader(theirs) };
  });
  let skipped = 0;
  for await (const line of fileLines(file)) {
    if (take(line)) continue;
    skipped++;
    const owner = notes.cwd ? undefined : rivals.find((rival) => rival.take(line) && rival.theirs.cwd);
    if (owner) throw notTheirs(client, file, owner.name);
  }
  return skipped;
}

export async function parseTranscript(client: TranscriptClient, file: string, root: string): Promise<Transcript> {
  const notes = new Notes((await stat(file)).mtime.toISOString());
  let lines = await gather(client, file, notes);
  const { cwd, chat = basename(file, ".jsonl"), todos, message } = notes;
  if (!cwd) throw notTheirs(client, file, undefined);
  const requests = [...notes.requests];
  const delegates = FORMATS[client].delegates?.(file);
  for (const other of delegates ? transcriptsIn(delegates, 0) : []) lines += await gather(client, other.file, notes);

  const relocate = relocator(root, cwd);
  const paths = [...notes.edited].map(relocate);
  const inside = paths.flatMap((path) => (path === null || path === "." ? [] : [path]));
  const all = notes.commands.oldestFirst();
  const commands = all.flatMap((ran) => {
    const dir = relocate(ran.dir);
    return dir === null ? [] : [{ ...ran, dir }];
  });
  return {
    chat,
    cwd,
    elsewhere: subfolder(root, cwd) === null,
    input: { at: notes.latest ?? notes.at, requests, edited: [...new Set(inside)], commands, todos, message },
    skipped: {
      lines,
      files: paths.length - inside.length,
      commands: notes.commands.dropped + all.length - commands.length,
    },
  };
}

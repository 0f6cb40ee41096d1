import type { Input } from "@agentpack/core";

export const TRANSCRIPT_CLIENTS = ["claude", "codex"] as const;
export type TranscriptClient = (typeof TRANSCRIPT_CLIENTS)[number];

export interface Transcript {
  /** The id that the client's hooks give this chat. */
  chat: string;
  /** Where the chat began, on the machine that it ran on. */
  cwd: string;
  /** That is not in this worktree, so it was taken for the worktree's top. */
  elsewhere: boolean;
  input: Input<"importChat">;
  /** Lines that are huge, torn or unknown; files outside the worktree; commands outside it or over the limits. */
  skipped: { lines: number; files: number; commands: number };
}

/** Reads a transcript of any size in bounded memory, for the worktree whose top is `root`. */
export async function readTranscript(client: TranscriptClient, file: string, root: string): Promise<Transcript> {
  const { parseTranscript, unreadable } = await import("./read.ts");
  return parseTranscript(client, file, root).catch((error) => unreadable(file, error));
}

/** The most recently written transcript of a chat that began in the worktree at `root`. */
export async function latestTranscript(
  client: TranscriptClient,
  root: string,
  env: Record<string, string | undefined>,
): Promise<string> {
  return (await import("./latest.ts")).findLatest(client, root, env);
}

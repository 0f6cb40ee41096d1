export const TRANSCRIPT_CLIENTS = ["claude", "codex", "gemini", "opencode", "copilot"] as const;
export type TranscriptClient = (typeof TRANSCRIPT_CLIENTS)[number];

/** Whose chat a transcript holds. */
export interface TranscriptOrigin {
  /** The id that the client's hooks give this chat. */
  chat: string;
  /** Where the chat began, on the machine that it ran on. */
  cwd: string;
  /** That is not in this worktree, so it was taken for the worktree's top. */
  elsewhere: boolean;
}

/** Fails, with the way out, unless the file is a transcript of this client. `root` is the worktree's top. */
export async function identifyTranscript(
  client: TranscriptClient,
  file: string,
  root: string,
): Promise<TranscriptOrigin> {
  return (await import("./identify.ts")).identify(client, file, root);
}

/** The most recently written transcript of a chat that began in the worktree at `root`. */
export async function latestTranscript(
  client: TranscriptClient,
  root: string,
  env: Record<string, string | undefined>,
): Promise<string> {
  return (await import("./latest.ts")).findLatest(client, root, env);
}

export interface PastChats {
  /** For each client, oldest first. `root` is the worktree that the chat ran in. */
  chats: {
    client: TranscriptClient;
    chat: string;
    /** The chat that it is a fork of. */
    parent?: string;
    root: string;
    /** Runs `use` on its transcript, which may be there only meanwhile. */
    withFile<T>(use: (file: string) => Promise<T>): Promise<T>;
  }[];
  /** Files that could not be read, so that nobody knows whose they are. */
  unread: { file: string; problem: string }[];
}

/** The chats that these clients have kept of the worktrees at `roots`. For OpenCode, this runs its command. */
export async function pastChats(
  clients: readonly TranscriptClient[],
  roots: string[],
  env: Record<string, string | undefined>,
): Promise<PastChats> {
  return (await import("./past.ts")).findPast(clients, roots, env);
}

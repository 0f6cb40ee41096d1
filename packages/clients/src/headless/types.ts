export interface HeadlessJob {
  prompt: string;
  access: "read" | "write";
  model?: string | undefined;
  /** An empty folder outside the project, for `files`. */
  scratch: string;
  /** The variables that the client will inherit. */
  env: Record<string, string | undefined>;
}

export interface HeadlessCommand {
  args: string[];
  env?: Record<string, string>;
  stdin?: string;
  /** To write before the start, by absolute path. */
  files?: Record<string, string>;
}

/**
 * `text` is a whole message and `delta` a piece of one. `end` closes the turn, with the final message where the client
 * repeats it. The client may recover from `trouble`, and never from `failure`.
 */
export interface HeadlessEvent {
  kind: "text" | "delta" | "tool" | "trouble" | "failure" | "end";
  text: string;
}

/** How to run a client once, with no terminal, and how to read what it prints. */
export interface Headless {
  title: string;
  /** Its names on PATH, the likeliest first. */
  programs: string[];
  /** Completes "Install it ...". */
  install: string;
  /** What it sets for its own children. A client that inherits these takes itself for part of that session. */
  nesting: string[];
  command(job: HeadlessJob): HeadlessCommand;
  /** Reads one parsed line of its output. A line that it does not know gives nothing. */
  read(line: unknown): HeadlessEvent[];
}

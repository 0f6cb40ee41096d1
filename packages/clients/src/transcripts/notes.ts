import type { Input } from "@agentpack/core";
import { clip, detached } from "./clip.ts";
import { Commands } from "./commands.ts";
import { absolute } from "./paths.ts";

export type Todo = NonNullable<Input<"importChat">["todos"]>[number];

const MAX_REQUESTS = 1000;
const MAX_FILES = 20_000;
const MAX_PATH = 4096;
const MAX_TODOS = 200;
const MAX_WAITING = 500;

/** What has been gathered from a transcript so far. Paths are still those of the machine that wrote it. */
export class Notes {
  chat: string | undefined;
  /** Where the chat began. */
  cwd: string | undefined;
  /** A subagent's transcript, which nobody typed into. */
  delegated = false;
  /** The time of the line being read, and the latest of all. */
  now: string | undefined;
  latest: string | undefined;
  todos: Todo[] | undefined;
  message: string | undefined;
  readonly requests: { text: string; at: string }[] = [];
  readonly edited: Set<string> = new Set();
  readonly commands: Commands = new Commands();
  private readonly undated: string;

  /** `undated` stands in where the transcript gives no time. */
  constructor(undated: string) {
    this.undated = undated;
  }

  get at(): string {
    return this.now ?? this.undated;
  }

  get empty(): boolean {
    return this.requests.length + this.edited.size + this.commands.oldestFirst().length === 0;
  }

  clock(timestamp: string | undefined): void {
    const time = Date.parse(timestamp ?? "");
    if (Number.isNaN(time)) return;
    this.now = new Date(time).toISOString();
    if (!this.latest || this.now > this.latest) this.latest = this.now;
  }

  request(text: string): void {
    if (!text.trim()) return;
    this.requests.push({ text: clip(text.trim(), 3000, 1000), at: this.at });
    // The first one usually states the task, so it stays.
    if (this.requests.length > MAX_REQUESTS) this.requests.splice(1, 1);
  }

  edit(dir: string, path: string): void {
    if (!path || path.length > MAX_PATH) return;
    const whole = detached(absolute(dir, path));
    // In the order of their last edits.
    this.edited.delete(whole);
    this.edited.add(whole);
    if (this.edited.size > MAX_FILES) this.edited.delete(this.edited.keys().next().value ?? whole);
  }

  plan(todos: Todo[]): void {
    this.todos = todos.slice(0, MAX_TODOS).map(({ text, done }) => ({ text: clip(text, 800, 200), done }));
  }

  say(text: string): void {
    if (text.trim()) this.message = clip(text.trim(), 12_000, 4000);
  }
}

/** Sets a key, and forgets the oldest when there are too many, as calls that never got a result would make. */
export function remember<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  if (map.size > MAX_WAITING) map.delete(map.keys().next().value ?? key);
}

/** What is particular to one client's transcripts. */
export interface Format {
  title: string;
  /** The folder in which the client keeps transcripts, and how many folders deep they lie. */
  folder(env: Record<string, string | undefined>, home: string): string;
  depth: number;
  /** The folder with the transcripts of this chat's subagents. */
  delegates?(file: string): string;
  /** Takes one file's lines in order, and says of each whether it was understood. */
  reader(notes: Notes): (line: unknown) => boolean;
}

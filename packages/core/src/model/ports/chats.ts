import type { Finding } from "../../base/error.ts";
import type { LedgerEvent } from "../events/all.ts";
import type { PastHappening } from "../happenings.ts";
import type { LedgerPage } from "./store.ts";

/** The changes that one holder of the chats' lock makes. Each is whole or absent after a crash. */
export interface ChatTransaction {
  /** Durable once it resolves. */
  append(chat: string, events: LedgerEvent[]): Promise<void>;
  /** Durably puts these events in the place of all that the chat's ledger holds. No earlier cursor fits afterwards. */
  replace(chat: string, events: LedgerEvent[]): Promise<void>;
  /** Durably replaces a file that no ledger can give back. `readView` reads it. */
  keep(path: string, text: string): Promise<void>;
  /** Replaces a file that can be rebuilt from the ledgers. */
  writeView(path: string, text: string): Promise<void>;
}

/** Where chats are kept: apart from the pack, which people may commit or publish. Reads need no lock. */
export interface ChatStore {
  /** Where that is, for people to read. */
  readonly location: string;
  /** The ids of all chats that have a ledger, in any order. */
  list(): Promise<string[]>;
  /** As `Store.read`. */
  read(chat: string, cursor?: string): Promise<LedgerPage>;
  readView(path: string): Promise<string | null>;
  /** Runs `work` while no other does. It must not start a transaction of the pack. */
  transact<T>(work: (transaction: ChatTransaction) => Promise<T>): Promise<T>;
}

/** A stretch of a transcript. */
export interface TranscriptPage {
  /** Oldest first. Following the cursors gives each once. */
  happenings: PastHappening[];
  /** Opaque, and free of the chat's words. Pass it back, from any process, to read on. */
  cursor: string;
  /** True when the page starts at the beginning: no cursor was given, or the file has been replaced since. */
  fromStart: boolean;
  /** True when more is there to read now. */
  more: boolean;
  /** The chat that this one is a fork of, where the page shows that. */
  parent?: string;
  /** Lines that are huge, torn or unknown; edited files and commands outside the worktree. */
  skipped: { lines: number; files: number; commands: number };
}

/** What core cannot see of agent clients by itself. */
export interface Clients {
  /** A few megabytes at most, at a cost that follows their size. Null for a missing file or an unknown format. */
  readTranscript(request: { client: string; file: string; cursor?: string }): Promise<TranscriptPage | null>;
  /** Whether the process that a hook named still runs. Null where that cannot be told, as from another machine. */
  isRunning(process: string): Promise<boolean | null>;
  /** Hooks and servers that were set up in this worktree and no longer work. Cheap. */
  checkInstall?(): Promise<Finding[]>;
}

import type { LedgerEvent } from "../events/all.ts";
import type { ChatStore } from "./chats.ts";

/** A task's id, or null for the repository's own ledger. */
export type LedgerId = string | null;

/** A ledger line that could not be read. It stays where it is, for repair. */
export interface DamagedLine {
  file: string;
  line: number;
  problem: string;
}

/** A stretch of a ledger, and the cursor to read on from. */
export interface LedgerPage {
  /** In the order of arrival. An event that an earlier page held may come again. */
  events: LedgerEvent[];
  /** Opaque. Pass it back, from any process, to read only what came later. */
  cursor: string;
  /** True when the page starts at the ledger's beginning: no cursor was given, or it no longer fits. */
  fromStart: boolean;
  damaged: DamagedLine[];
  /** True when a `limit` ended the page early. Its cursor leads to the rest. */
  more?: boolean;
}

/** A worktree that shares the pack, or once did. */
export interface WorktreeEntry {
  name: string;
  /** Absolute; null when the worktree is gone, or on another machine. */
  path: string | null;
  /** The id of its current task. */
  current: string | null;
}

/** What one transaction does: all of it or none, whatever crashes. */
export interface Change {
  append?: { ledger: LedgerId; events: LedgerEvent[] }[];
  /** Worktree name to its new current task. */
  pointers?: Record<string, string | null>;
  /** Text files to create or replace, such as evidence. Paths are relative to the pack, with `/`. */
  files?: { path: string; text: string }[];
}

/** The writes of one holder of the store's lock. */
export interface Transaction {
  /** Durable once it resolves. At most one call per transaction. */
  commit(change: Change): Promise<void>;
}

/** A stored file as it is, not redacted on the way out. */
export interface StoredText {
  /** Relative to the pack, or absolute for what is kept outside it. */
  path: string;
  /** A `ledger` holds one JSON event a line. What is `derived`, such as a cache, may be removed at any time. */
  role: "ledger" | "view" | "derived" | "file";
  text: string;
  /** Set where `text` is only a part of the file. */
  linesBefore?: number;
  /** The id of the event in a line of a ledger's `text`, counted from 1. */
  eventAt?(line: number): string | null;
}

/** All the text that a store keeps, apart from the settings. */
export interface StoredTexts {
  /**
   * Needs no write access. A file that cannot be read has only its path. With `inParts`, a ledger may come in several
   * parts, each cut after a line that holds an event. So may a file that is known to be JSON, cut after any line.
   */
  list(options?: { inParts?: boolean }): AsyncIterable<StoredText | { path: string }>;
  /**
   * Replaces each text with what `edit` returns, or removes it for null, while no transaction runs. Each replacement
   * is atomic and durable. A ledger must keep its number of lines; its events keep their ids, and no earlier cursor
   * that is past a changed line fits any more.
   */
  rewrite(edit: (stored: StoredText) => string | null): Promise<void>;
}

/** Where a pack is kept. Reads need no lock and no write access, and see every commit that has resolved. */
export interface Store {
  /** Where the pack is, for people to read. */
  readonly location: string;
  /** The folder on this machine that holds the settings, where `location` is none. Their relative paths go by it. */
  readonly folder?: string;
  /** The name of the worktree that this store was opened from. */
  readonly worktree: string;
  /** Without it, stored secrets can be neither found nor removed. */
  readonly texts?: StoredTexts;
  /** Without it, chats last only as long as this object does. */
  readonly chats?: ChatStore;

  /** The parsed settings. Core calls it before each use case: it throws if the pack is missing or not ours to read. */
  config(): Promise<unknown>;
  /** Mending that should not wait for a write. Core calls it after `config`, except on another project's pack. */
  upkeep?(): Promise<void>;
  /** The ids of all tasks, in any order. */
  tasks(): Promise<string[]>;
  /**
   * For each of these tasks, an opaque text that stays the same only while its ledger and its `passport.json` do, or
   * null when that cannot be told. It lets core list many tasks without reading each.
   */
  revisions?(tasks: string[]): Promise<(string | null)[]>;
  /** This worktree's current task. */
  current(): Promise<string | null>;
  /** Every worktree that shares the pack or has a current task in it, this one included. */
  worktrees(): Promise<WorktreeEntry[]>;
  /**
   * The events after `cursor`, at a cost that follows their number. A ledger that does not exist is empty. Given a
   * `limit`, a store may stop once it has that many, and say so with `more`.
   */
  read(ledger: LedgerId, cursor?: string, limit?: number): Promise<LedgerPage>;
  /** The events whose id starts with `prefix`. */
  find(ledger: LedgerId, prefix: string): Promise<LedgerEvent[]>;
  /** A file of the pack, or null if there is none. Refuses a path that leaves the pack. */
  readFile(path: string): Promise<string | null>;
  /** Replaces a file that can be rebuilt, never leaving half of it. It need not be durable, and failure is silent. */
  writeView(path: string, text: string): Promise<void>;
  /** Runs `work` while no other transaction runs on the pack, in any process. */
  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
}

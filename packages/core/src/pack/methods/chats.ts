import type { Forgotten } from "../../exchange/forget/forget.ts";
import type { Observed } from "../../hooks/advice.ts";
import type { ImportedHistory } from "../../hooks/history.ts";
import type { ImportedChat } from "../../hooks/import.ts";
import type { NextHandoff } from "../../hooks/next-handoff.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface ChatMethods {
  /** Takes note of something that happened in a chat, as a client's hook reports it. */
  observe(input: Input<"observe">): Promise<Observed>;
  /** Takes in what a transcript shows. Importing it again adds only what is new. */
  importChat(input: Input<"importChat">): Promise<ImportedChat>;
  /** Takes in what is new in a transcript as history: it joins no task, and its checks are no evidence. */
  importHistory(input: Input<"importHistory">): Promise<ImportedHistory>;
  /** Gives the worktree's latest chat an automatic task, if it is history and lines that it wrote are uncommitted. */
  takeUpHistory(input?: Input<"takeUpHistory">): Promise<{ task: string | null }>;
  /** What a chat that began now would be told. It records nothing. */
  nextHandoff(input?: Input<"nextHandoff">): Promise<NextHandoff>;
  /** Removes a chat, one of its entries or a record for good, from all that is stored. Previews, unless `write` is set. */
  forget(input: Input<"forget">): Promise<Forgotten>;
}

export const chatUseCases: UseCases<ChatMethods> = {
  observe: async () => (await import("../../hooks/observe.ts")).observe,
  importChat: async () => (await import("../../hooks/import.ts")).importChat,
  importHistory: async () => (await import("../../hooks/history.ts")).importHistory,
  takeUpHistory: async () => (await import("../../hooks/history.ts")).takeUpHistory,
  nextHandoff: async () => (await import("../../hooks/next-handoff.ts")).nextHandoff,
  forget: async () => (await import("../../exchange/forget/forget.ts")).forget,
};

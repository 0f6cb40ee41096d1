import type { Input } from "../../inputs.ts";
import type { TranscriptPage } from "../../ports/chats.ts";
import type { UseCases } from "../../use-case.ts";
import type { Forgotten } from "./forget.ts";

/** What to tell the agent. All of it is safe text, and within a hook's 9,500 characters. */
export interface Advice {
  /** For the model's context. */
  context?: string;
  /** Why the edit must not be made. */
  deny?: string;
  /** Why the agent should not stop yet. */
  sendBack?: string;
}

export interface ImportedChat {
  /** How many were new. */
  added: { requests: number; files: number; checks: number };
  /** False if the pack already had all of it. */
  changed: boolean;
  /** When the chat was last active, if that is known. */
  at: string | null;
  skipped: TranscriptPage["skipped"];
}

export interface ChatMethods {
  /** Takes note of something that happened in a chat, as a client's hook reports it. */
  observe(input: Input<"observe">): Promise<Advice>;
  /** Takes in what a transcript shows. Importing it again adds only what is new. */
  importChat(input: Input<"importChat">): Promise<ImportedChat>;
  /** Removes a chat, one of its entries or a record for good, from all that is stored. Previews, unless `write` is set. */
  forget(input: Input<"forget">): Promise<Forgotten>;
}

export const chatUseCases: UseCases<ChatMethods> = {
  observe: async () => (await import("./hooks/observe.ts")).observe,
  importChat: async () => (await import("./import.ts")).importChat,
  forget: async () => (await import("./forget.ts")).forget,
};

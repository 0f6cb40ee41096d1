import type { Forgotten } from "../../exchange/forget/forget.ts";
import type { Advice } from "../../hooks/advice.ts";
import type { ImportedChat } from "../../hooks/import.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface ChatMethods {
  /** Takes note of something that happened in a chat, as a client's hook reports it. */
  observe(input: Input<"observe">): Promise<Advice>;
  /** Takes in what a transcript shows. Importing it again adds only what is new. */
  importChat(input: Input<"importChat">): Promise<ImportedChat>;
  /** Removes a chat, one of its entries or a record for good, from all that is stored. Previews, unless `write` is set. */
  forget(input: Input<"forget">): Promise<Forgotten>;
}

export const chatUseCases: UseCases<ChatMethods> = {
  observe: async () => (await import("../../hooks/observe.ts")).observe,
  importChat: async () => (await import("../../hooks/import.ts")).importChat,
  forget: async () => (await import("../../exchange/forget/forget.ts")).forget,
};

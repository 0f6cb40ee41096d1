import { oneAtATime } from "../base/one-at-a-time.ts";
import type { ChatStore, ChatTransaction } from "../model/ports/chats.ts";

/** A `ChatStore` that lasts as long as the object does. */
export function memoryChats(): ChatStore {
  // Events are kept as text, so that callers share no object with the store.
  const ledgers = new Map<string, { version: number; lines: string[] }>();
  const views = new Map<string, string>();
  const inTurn = oneAtATime();
  const ledgerOf = (chat: string) => ledgers.get(chat) ?? { version: 0, lines: [] };
  const toLines = (events: object[]) => events.map((event) => JSON.stringify(event));
  const transaction: ChatTransaction = {
    async append(chat, events) {
      const { version, lines } = ledgerOf(chat);
      ledgers.set(chat, { version, lines: lines.concat(toLines(events)) });
    },
    replace: async (chat, events) =>
      void ledgers.set(chat, { version: ledgerOf(chat).version + 1, lines: toLines(events) }),
    keep: async (path, text) => void views.set(path, text),
    writeView: async (path, text) => void views.set(path, text),
  };
  return {
    location: "memory",
    list: async () => [...ledgers.keys()],
    async read(chat, cursor = "") {
      const { version, lines } = ledgerOf(chat);
      const fits = cursor.startsWith(`${version}:`);
      const events = lines.slice(fits ? Number(cursor.split(":")[1]) : 0).map((line) => JSON.parse(line));
      return { events, cursor: `${version}:${lines.length}`, fromStart: !fits, damaged: [] };
    },
    readView: async (path) => views.get(path) ?? null,
    transact: (work) => inTurn(() => work(transaction)),
  };
}

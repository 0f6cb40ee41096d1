import { CHAT_INDEX, type StoredText, type StoredTexts } from "@agentpack/core";
import type { Area } from "./area.ts";

interface Entry {
  stored: StoredText;
  save(text: string | null): Promise<unknown>;
}

/** Ledgers and files under the names that they have on disk. Chats are outside the pack, so theirs are absolute. */
async function* entries(area: Area, chats: boolean): AsyncGenerator<Entry> {
  const top = chats ? "/chats/" : "";
  for (const ledger of await area.ledgers()) {
    const rows = await area.rowsFrom(ledger);
    const path = `${top}${ledger && `${chats ? "" : "tasks/"}${ledger}/`}events.jsonl`;
    const text = rows.map(({ body }) => `${body}\n`).join("");
    yield {
      stored: { path, role: "ledger", text, eventAt: (line) => rows[line - 1]?.id ?? null },
      async save(changed) {
        const lines = changed?.trimEnd().split("\n") ?? [];
        if (lines.length !== rows.length) throw new Error("A ledger must keep its number of lines.");
        // The index quotes requests clipped, and half of a secret is not recognised.
        if (chats) await area.remove(CHAT_INDEX);
        await area.write({ clear: ledger, rows: rows.map((row, at) => ({ ...row, body: lines[at] ?? "" })) });
      },
    };
  }
  // Listed after the ledgers are done, since a reader may rebuild a view from the old ones until then.
  for (const { path, is_view } of await area.files()) {
    // A setting, like `config.json`.
    if (chats && path === "sync/remote") continue;
    const text = await area.readFile(path);
    const role = chats || path.startsWith("cache/") ? "derived" : is_view ? "view" : "file";
    const save = (changed: string | null) => (changed === null ? area.remove(path) : area.edit(path, changed));
    if (text !== null) yield { stored: { path: top + path, role, text }, save };
  }
}

type Name = "pack" | "chats";

export const textsOf = (
  open: (name: Name) => Area,
  locked: (name: Name, work: (area: Area) => Promise<void>) => Promise<void>,
): StoredTexts => ({
  async *list() {
    for (const name of ["pack", "chats"] as const)
      for await (const { stored } of entries(open(name), name === "chats")) yield stored;
  },
  async rewrite(edit) {
    for (const name of ["pack", "chats"] as const) {
      await locked(name, async (area) => {
        for await (const { stored, save } of entries(area, name === "chats")) {
          const text = edit(stored);
          if (text !== stored.text) await save(text);
        }
      });
    }
  },
});

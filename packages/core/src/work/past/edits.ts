import type { Context } from "../../ledger/context.ts";
import type { ChatSummary } from "../chats/ledger/summary.ts";
import { storedMarks } from "../chats/lines.ts";
import { packed, readRows, type TurnIndex, unpacked } from "../chats/turn-index.ts";
import { linesIn } from "../chats/turns.ts";

/** What one edit did to one file. */
export interface Edit {
  chat: string;
  path: string;
  turn: string;
  /** When its turn began, and its entry's time and id. */
  began: string;
  at: string;
  id: string;
  hash: string;
}

const EDITS: TurnIndex = {
  name: "edits",
  version: 1,
  rowsOf: ({ turn, entries }) =>
    entries
      .flatMap((entry) => {
        const lines = linesIn(entry);
        const paths = entry.type === "edit" ? entry.paths : lines.map(({ path }) => path);
        return paths.map((path) => {
          const marks = storedMarks(lines.find((one) => one.path === path)?.hash ?? "").join("");
          return `${[path, turn.id, turn.at, entry.ts, entry.id].map(packed).join("\t")}\t${marks}\n`;
        });
      })
      .join(""),
};

/** Gives a way to find the edits whose row holds a text, oldest first within a chat. */
export async function editFinder(ctx: Context, chats: Map<string, ChatSummary>): Promise<(text: string) => Edit[]> {
  const parts = await readRows(ctx, EDITS, chats);
  return (text) => {
    const [needle, edits] = [packed(text), [] as Edit[]];
    for (const { chat, rows } of parts) {
      for (let hit = rows.indexOf(needle), end = 0; hit >= 0 && hit < rows.length; hit = rows.indexOf(needle, end)) {
        end = rows.indexOf("\n", hit) + 1 || rows.length;
        const row = rows.slice(rows.lastIndexOf("\n", hit) + 1, end - 1);
        const [path = "", turn = "", began = "", at = "", id = "", hash = ""] = row.split("\t");
        edits.push({ chat, path: unpacked(path), turn: unpacked(turn), began, at, id: unpacked(id), hash });
      }
    }
    return edits;
  };
}

export const isElsewhere = (edited: string): boolean => /^(?:[a-z]:)?[\\/]|(?:^|[./])worktrees\//i.test(edited);

/** True also for the same place in another worktree, or below it where it is a folder. */
export function isAt(edited: string, path: string): boolean {
  const steps = `/${edited.replaceAll("\\", "/")}/`;
  return path === "." || steps.startsWith(`/${path}/`) || (isElsewhere(edited) && steps.includes(`/${path}/`));
}

import * as v from "valibot";
import { checksum } from "../../../ledger/stamp.ts";
import type { EntryDraft } from "../../../model/chat-entries.ts";
import type { LedgerEvent } from "../../../model/events/all.ts";
import { chatId } from "./read.ts";

const dated = v.array(v.object({ text: v.string(), at: v.string() }));

/** How pack format 1 first kept chats: the latest few of a worktree, in brief, in one file. */
const trailsSchema = v.object({
  chats: v.array(
    v.object({
      client: v.string(),
      id: v.string(),
      task: v.nullable(v.string()),
      at: v.string(),
      hookAt: v.optional(v.string()),
      requests: dated,
      edited: v.array(v.string()),
      checks: dated,
      todos: v.array(v.object({ text: v.string(), done: v.boolean() })),
      message: v.optional(v.string()),
    }),
  ),
});

type Trail = v.InferOutput<typeof trailsSchema>["chats"][number];

function draftsOf({ task, at, requests, edited, checks, todos, message }: Trail): EntryDraft[] {
  const drafts: (EntryDraft | false)[] = [
    task !== null && { type: "joined", task, ts: requests[0]?.at ?? at },
    ...requests.map(({ text, at }) => ({ type: "request" as const, text, ts: at })),
    ...checks.map(({ text, at }) => ({ type: "step" as const, about: text, ts: at })),
    edited.length > 0 && { type: "edit", paths: edited },
    todos.length > 0 && { type: "todos", todos },
    message !== undefined && { type: "said", text: message },
    message !== undefined && { type: "ended", how: "finished" },
  ];
  return drafts.filter((draft) => draft !== false);
}

/** The ledgers that a file of trails becomes. The same text gives the same ids. Null if it is no such file. */
export function chatsInTrails(text: string, worktree: string): { id: string; events: LedgerEvent[] }[] | null {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), trailsSchema), text);
  if (!parsed.success) return null;
  return parsed.output.chats.map((trail) => ({
    id: chatId(trail.id),
    events: draftsOf(trail).map((draft, at) => ({
      ...{ id: `trail-${checksum(`${worktree} ${trail.id}`).slice(0, 8)}-${at}`, seq: at + 1, worktree },
      ...{ client: trail.client, ...(!trail.hookAt && { via: "transcript" }), ...draft, ts: draft.ts ?? trail.at },
    })),
  }));
}

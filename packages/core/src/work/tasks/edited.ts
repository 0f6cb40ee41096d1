import type { Context } from "../../ledger/context.ts";
import { write } from "../../ledger/write.ts";
import type { Task } from "../../model/folds/task.ts";
import { ageOf } from "../chats/ledger/read.ts";

/** A file that is edited again within this time is not noted again. */
export const NOTED_MS = 10 * 60_000;

/** Notes in a task which files its chat has edited. */
export async function noteEdited(ctx: Context, { passport, files = {} }: Task, edited: string[]): Promise<void> {
  const paths = edited.filter((path) => !(ageOf(ctx, files[path] ?? "") < NOTED_MS));
  const ledger = passport.id;
  if (paths.length === 0) return;
  await write(ctx, { name: "task-edit", ledger, key: undefined }, (writer) =>
    writer.add(ledger, { type: "task-edited", paths }, writer.id),
  );
}

import { type Command, type Entry, isGroup } from "./command.ts";
import { child } from "./route.ts";

interface Branch {
  path: string[];
  description: string;
  /** Missing for a group without a default action. */
  command: Command | undefined;
}

/** Loads every group and command, each before those that it holds. */
export async function everyCommand(entry: Entry, path: string[] = []): Promise<Branch[]> {
  const { description } = entry;
  if (!isGroup(entry)) return [{ path, description, command: entry }];
  const branches: Branch[] = [{ path, description, command: entry.default }];
  for (const name of Object.keys(entry.commands)) {
    const next = await child(entry, name);
    if (next) branches.push(...(await everyCommand(next, [...path, name])));
  }
  return branches;
}

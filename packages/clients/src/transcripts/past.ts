import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { transcriptsIn } from "./files.ts";
import type { Format } from "./format.ts";
import { formatOf } from "./formats.ts";
import type { PastChats, TranscriptClient } from "./index.ts";
import { absolute, subfolder } from "./paths.ts";
import { allPages } from "./read.ts";

/** Most transcripts are other projects', and their first lines say so. */
const FIRST_LINES = 16 << 10;

/** The worktree in which a chat began. One that has been removed is known by its place, and counts as the first. */
export function worktreeOf(roots: string[], origin: string): string | undefined {
  const cwd = absolute(".", origin);
  const removed = (root: string) =>
    cwd.startsWith(root) && /^(?:\/\.claude\/|[._-]+)worktrees\//.test(cwd.slice(root.length).replaceAll(sep, "/"));
  return roots.find((root) => subfolder(root, cwd)) ?? (existsSync(cwd) ? undefined : roots.find(removed));
}

function whyUnread(file: string, { title }: Format): string {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    return `it cannot be opened (${(error as NodeJS.ErrnoException).code})`;
  }
  return `it is empty, or in no known format of ${title}`;
}

function lookAt(client: TranscriptClient, format: Format, file: string, roots: string[], found: PastChats): void {
  let chat: string | undefined;
  let parent: string | undefined;
  let known = false;
  for (const page of allPages(format, roots[0] ?? "", file, FIRST_LINES)) {
    [known, chat, parent] = [true, chat ?? page.chat, parent ?? page.parent];
    const origin = page.origin ?? format.beganIn?.(file, roots);
    const root = origin && worktreeOf(roots, origin);
    if (page.delegated || (origin && !root)) return;
    if (!root || !chat) continue;
    found.chats.push({ client, chat, parent, root, withFile: (use) => use(file) });
    return;
  }
  // Without a chat or a folder, it is a subagent's, or holds only a client's notes to itself.
  if (!known) found.unread.push({ file, problem: whyUnread(file, format) });
}

export async function findPast(
  clients: readonly TranscriptClient[],
  roots: string[],
  env: Record<string, string | undefined>,
): Promise<PastChats> {
  const found: PastChats = { chats: [], unread: [] };
  const home = (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  for (const client of clients) {
    if (client === "opencode") await (await import("../opencode/past.ts")).findSessions(roots, env, home, found);
    const format = await formatOf(client);
    const folder = format.folder?.(env, home);
    const folders = folder ? [folder, ...(format.archive ? [join(folder, "..", format.archive)] : [])] : [];
    const files = folders.flatMap((one) => transcriptsIn(one, format.depth ?? 0, format.files));
    for (const { file } of files.sort((a, b) => a.written - b.written)) lookAt(client, format, file, roots, found);
  }
  return found;
}

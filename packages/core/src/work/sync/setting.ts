import { AgentpackError, type Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Store } from "../../model/ports/store.ts";

// It lies with the chats, where no commit can put a file.
const FILE = "sync/remote";

export const SYNC_REMOTE = "sync.remote";

/** Where this clone's user has asked for their work to be sent. */
export const syncRemote = async (store: Store): Promise<string | undefined> =>
  (await store.chats?.readView(FILE))?.trim() || undefined;

export const shownRemote = (remote: string): string => oneLine(remote.replace(/\/\/[^/]*@/, "//"), 300);

export const whatGoes = (remote: string, chats: boolean): Finding => ({
  code: "sync-notice",
  message: `Open tasks, uncommitted changes and unpushed commits go to ${shownRemote(remote)}, ${chats ? "with" : "without"} your chats. Anyone who can read that repository can read them.`,
  hint: "For a public project, sync to the URL of a private repository.",
});

export async function setSyncRemote(store: Store, words: string[]): Promise<Finding[]> {
  const [remote = ""] = words;
  if (!store.chats || words.length > 1 || /^-|\p{Cc}/u.test(remote)) {
    const message = `${SYNC_REMOTE} takes one git remote: its name, URL or path.`;
    throw new AgentpackError("invalid-input", message, `For example: agentpack config set ${SYNC_REMOTE} origin`);
  }
  await store.chats.transact((transaction) => transaction.keep(FILE, `${remote}\n`));
  return remote.trim() ? [whatGoes(remote, true)] : [];
}

import { oneLine } from "../base/text/safe.ts";
import { addLast } from "../work/chats/ledger/memory.ts";
import { gateFor } from "../work/lifecycle/gate.ts";
import type { Advice } from "./advice.ts";
import { type Chat, lines, pathsInside } from "./chat.ts";

const TOKENS_FOR_A_CHAT = 1000;
const MAX_TOUCHED = 500;
const SUBAGENTS_KEPT = 12;

async function judgeEdit({ ctx, away, task }: Chat, paths: string[]): Promise<Advice> {
  if (away || paths.length === 0) return {};
  const files = paths.map((path) => `${ctx.workspace.root}/${path}`);
  const { findings } = await gateFor(ctx, task, { files });
  // Another chat's switch parks this one's task, and that must not stop it.
  const relevant = findings.filter(({ code }) => code !== "task-not-active" || task?.passport.status !== "parked");
  const text = relevant.map(({ message, hint }) => oneLine(`Agentpack: ${message} ${hint}`)).join("\n");
  return ctx.config.gateMode === "block" ? { deny: text } : { context: text };
}

/** What is known about files that the chat or subagent meets for the first time, while its allowance lasts. */
async function introduce(chat: Chat, paths: string[]): Promise<string> {
  const { agent = "" } = chat;
  const before = chat.memory.met[agent] ?? { paths: [], tokens: 0 };
  const unmet = paths.filter((path) => !before.paths.includes(path));
  if (unmet.length === 0) return "";
  const { notesAbout } = await import("./file-notes.ts");
  const notes = before.tokens < TOKENS_FOR_A_CHAT ? await chat.inTime(notesAbout(chat.ctx, unmet)) : [];
  if (!notes) return "";
  return chat.update(({ memory }) => {
    const met = memory.met[agent] ?? before;
    const told = notes.filter(({ path, tokens }) => {
      const fits = !met.paths.includes(path) && met.tokens + tokens <= TOKENS_FOR_A_CHAT;
      if (fits) met.tokens += tokens;
      return fits;
    });
    const kept = Object.entries(memory.met).filter(([name], at, all) => !name || at >= all.length - SUBAGENTS_KEPT);
    memory.met = { ...Object.fromEntries(kept), [agent]: { ...met, paths: addLast(met.paths, unmet, MAX_TOUCHED) } };
    return lines(...told.map(({ text }) => text));
  });
}

export async function onTouch(chat: Chat, typed: string[], editing: boolean): Promise<Advice> {
  const paths = await pathsInside(chat.ctx, typed);
  const verdict = editing ? await judgeEdit(chat, paths) : {};
  if (verdict.deny) return verdict;
  // The task that this edit begins starts from the files as they are now, with the user's own edits in them.
  if (editing && paths.length > 0 && !chat.ledger && !chat.delegated)
    await (await import("./tree.ts")).lookAtTree(chat, { summary: "Before an edit", quiet: true });
  return { context: lines(verdict.context, await introduce(chat, paths)) };
}

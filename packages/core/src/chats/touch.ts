import { gate } from "../passport/gate.ts";
import { oneLine } from "../text/safe.ts";
import { type Chat, pathsInside } from "./chat.ts";
import type { Advice } from "./methods.ts";
import { addLast } from "./trail.ts";

const TOKENS_FOR_A_CHAT = 1000;
const MAX_TOUCHED = 500;

async function judgeEdit({ ctx, away, passport }: Chat, paths: string[]): Promise<Advice> {
  if (away || paths.length === 0) return {};
  const { findings } = await gate(ctx, { files: paths.map((path) => `${ctx.workspace.root}/${path}`) });
  // Another chat's switch parks this one's task, and that must not stop it.
  const relevant = findings.filter(({ code }) => code !== "task-not-active" || passport?.status !== "parked");
  const text = relevant.map(({ message, hint }) => oneLine(`Agentpack: ${message} ${hint}`)).join("\n");
  return ctx.config.gateMode === "block" ? { deny: text } : { context: text };
}

/** What is known about files that the chat meets for the first time, while its allowance lasts. */
async function introduce(chat: Chat, paths: string[]): Promise<string> {
  const unmet = paths.filter((path) => !chat.trail.touched.includes(path));
  if (unmet.length === 0 || chat.trail.tokensSpent >= TOKENS_FOR_A_CHAT) return "";
  const { notesAbout } = await import("./file-notes.ts");
  const notes = await chat.inTime(notesAbout(chat.ctx, unmet));
  if (!notes) return "";
  return chat.update((trail) => {
    const told = notes.filter(({ path, tokens }) => {
      const fits = !trail.touched.includes(path) && trail.tokensSpent + tokens <= TOKENS_FOR_A_CHAT;
      if (fits) trail.tokensSpent += tokens;
      return fits;
    });
    trail.touched = addLast(trail.touched, unmet, MAX_TOUCHED);
    return told.map(({ text }) => text).join("\n");
  });
}

export async function onTouch(chat: Chat, typed: string[], editing: boolean): Promise<Advice> {
  const paths = await pathsInside(chat.ctx, typed);
  const verdict = editing ? await judgeEdit(chat, paths) : {};
  if (verdict.deny) return verdict;
  return { context: [verdict.context, await introduce(chat, paths)].filter(Boolean).join("\n") };
}

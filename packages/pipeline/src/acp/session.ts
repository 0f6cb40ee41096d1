import { realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve } from "node:path";
import type { SessionInfo } from "@agentclientprotocol/sdk";
import { AgentpackError, oneLine, type Passport } from "@agentpack/core";
import { openProject, type Project } from "../project.ts";
import { unknownSession } from "./errors.ts";
import { ledgerHistory } from "./history.ts";
import { isSessionId, newSessionId, readSaved, type Saved, writeSaved } from "./saved.ts";

export interface Session extends Saved {
  id: string;
  cwd: string;
  /** The top of the project, as the disk names it and as the editor may. */
  roots: string[];
  project: Project;
}

export async function newSession(cwd: string): Promise<Session> {
  const found = isAbsolute(cwd) ? await stat(cwd).catch(() => null) : null;
  if (!found?.isDirectory()) {
    const message = `"${oneLine(cwd, 200)}" is not the absolute path of a folder.`;
    throw new AgentpackError("invalid-input", message, "Open the project's folder in the editor.");
  }
  const project = await openProject(cwd);
  const { root } = project.place;
  const roots = [root, resolve(cwd, relative(await realpath(cwd), root))];
  return { id: newSessionId(), cwd, roots, project, mode: "build", history: [] };
}

/** `id` is one that `newSession` gave, in any process, or names a task. */
export async function loadSession(id: string, cwd: string): Promise<Session> {
  const session = { ...(await newSession(cwd)), id };
  const { pack, store } = session.project;
  if (isSessionId(id)) {
    const saved = await readSaved(store, id);
    if (saved) return { ...session, ...saved };
  } else if (id.trim()) {
    const passport = await taskOf({ ...session, task: id });
    if (passport) return { ...session, task: passport.id, history: await ledgerHistory(pack, passport) };
  }
  throw unknownSession(id);
}

/** A task's id always loads that task, so a session that goes by one saves nothing. */
export async function saveSession(session: Session): Promise<void> {
  if (isSessionId(session.id)) await writeSaved(session.project.store, session.id, session);
}

/** The session's task as it is now. Null if there is none, or it is gone from the pack. */
export async function taskOf({ task, project }: Session): Promise<Passport | null> {
  if (!task) return null;
  try {
    return (await project.pack.passport({ id: task })).passport;
  } catch (error) {
    if (error instanceof AgentpackError && (error.code === "unknown-task" || error.code === "no-pack")) return null;
    throw error;
  }
}

export function isFinished({ finished }: Session, { id, status }: Passport): boolean {
  return id === finished || status === "completed" || status === "abandoned";
}

/** The pack's tasks as sessions to load, the latest first. */
export async function listTasks(cwd: string): Promise<SessionInfo[]> {
  const { pack } = (await newSession(cwd)).project;
  const { tasks } = await pack.listTasks().catch((error) => {
    if (error instanceof AgentpackError && error.code === "no-pack") return { tasks: [] };
    throw error;
  });
  return tasks
    .map(({ id, title, updatedAt }) => ({ sessionId: id, cwd, title: oneLine(title, 120), updatedAt }))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

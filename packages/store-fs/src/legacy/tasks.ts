import { type LedgerEvent, type Passport, passportSchema, ROLES, type Store } from "@agentpack/core";
import * as v from "valibot";
import { olderId } from "../ledger/older-line.ts";
import type { OlderFiles } from "./files.ts";
import type { Unplaced } from "./repository.ts";

interface OlderTask {
  /** Its `id` is the name of its folder. */
  passport: Passport;
  /** The name of its worktree. */
  holder: string;
  held: boolean;
}

const MAY_BE_NULL = ["branch", "baseHead"];

const olderPassport = v.pipe(
  v.record(v.string(), v.unknown()),
  v.transform((fields): unknown => ({
    objective: fields.title,
    ...Object.fromEntries(
      Object.entries(fields).filter(([name, value]) => value !== null || MAY_BE_NULL.includes(name)),
    ),
  })),
  passportSchema,
);

const inProgress = ({ status }: Passport): boolean => status === "active" || status === "verifying";

/** The older passports. A worktree holds one task: its current one, or else the latest. Its others are parked. */
export async function readTasks(store: Store, files: OlderFiles): Promise<Map<string, OlderTask>> {
  const worktrees = await store.worktrees();
  const tasks: OlderTask[] = [];
  for (const id of (await store.tasks()).sort()) {
    const passport = await files.read(`tasks/${id}/passport.json`, olderPassport);
    // A path that is no worktree today is where the project lay before it was moved.
    const holder = worktrees.find(({ path }) => path === passport?.worktree)?.name ?? ".";
    if (passport) tasks.push({ passport: { ...passport, id }, holder, held: false });
  }
  const isCurrent = ({ passport }: OlderTask) => worktrees.some(({ current }) => current === passport.id);
  const byAge = tasks.toSorted((a, b) => Date.parse(a.passport.updatedAt) - Date.parse(b.passport.updatedAt));
  for (const holder of new Set(tasks.map((task) => task.holder))) {
    const running = byAge.filter((task) => task.holder === holder && inProgress(task.passport));
    const chosen = running.find(isCurrent) ?? running.at(-1);
    if (chosen) chosen.held = true;
  }
  for (const task of tasks) if (task.passport.status === "blocked") task.held = isCurrent(task);
  return new Map(tasks.map((task) => [task.passport.id, task]));
}

/** It comes before the task's older lines, since a task is as old as its first event. */
export function creation({ passport, holder }: OlderTask): LedgerEvent {
  const { id, title, objective, constraints, writeScope, nextActions, tags, risk, branch, baseHead } = passport;
  const fields = { title, objective, constraints, writeScope, nextActions, tags, risk, branch, baseHead };
  const type = "task-created";
  return { id: olderId(id, type), seq: 0, ts: passport.createdAt, type, worktree: holder, ...fields };
}

/** The events that bring a new task to where its passport stands. */
export function progress({ passport, holder, held }: OlderTask): Unplaced[] {
  const { status, verification, closedAt, updatedAt } = passport;
  const events: Unplaced[] = [];
  const add = (type: string, fields: object) =>
    events.push({ id: olderId(passport.id, type, events.length), ts: updatedAt, type, worktree: holder, ...fields });
  const closed = status === "completed" || status === "abandoned";
  const to = status === "active" || status === "parked" ? "open" : status;

  add("task-held", { branch: passport.branch, head: passport.currentHead });
  for (const lane of ROLES) if (passport.roles[lane]) add("task-role", { lane, ...passport.roles[lane] });
  if (to !== "open" || verification.status !== "unknown" || verification.summary || verification.evidence.length) {
    const ts = (closed && closedAt) || updatedAt;
    add("task-moved", { ts, from: "open", to, reason: passport.blockedReason, verification });
  }
  if (!held && !closed) add("task-parked", {});
  return events;
}

import { listSome } from "../../base/text/list.ts";
import { type EventOf, known, type LedgerEvent } from "../events/all.ts";
import { LIST_FIELDS, type Stage } from "../events/tasks.ts";
import type { Passport, TaskStatus } from "../passport.ts";

/** What a task's ledger adds up to. */
export interface Task {
  /** `worktree` is left empty: the ledger knows only the holder's name, so that the project can move. */
  passport: Passport;
  /** False until the ledger shows the event that began the task. */
  created: boolean;
  stage: Stage;
  /** The name of the worktree that holds the task, or last did. */
  holder: string | null;
  held: boolean;
  /** Two copies moved the task to these stages, neither knowing of the other. */
  conflict?: [Stage, Stage];
  /** Since when it has been on its branch. */
  boundAt?: string;
  /** The files that its chats edited, each with a time at which they did. */
  files?: Record<string, string>;
  /** When each of its constraints was set, in their order. */
  constrained?: string[];
  /** When its next actions were last set, and on which commit. */
  planned?: { ts: string; head: string | null };
}

export function emptyTask(id: string): Task {
  const passport: Passport = {
    schemaVersion: 1,
    id,
    title: id,
    objective: id,
    status: "parked",
    createdAt: "",
    updatedAt: "",
    closedAt: null,
    branch: null,
    baseHead: null,
    currentHead: null,
    worktree: "",
    constraints: [],
    writeScope: [],
    nextActions: [],
    tags: [],
    risk: "unknown",
    roles: {},
    verification: { status: "unknown", evidence: [], summary: "" },
  };
  return { passport, created: false, stage: "open", holder: null, held: false };
}

function statusOf({ stage, held }: Task): TaskStatus {
  if (stage === "open") return held ? "active" : "parked";
  return stage === "verifying" && !held ? "parked" : stage;
}

function change(
  passport: Passport,
  { set, add, remove }: Pick<EventOf<"task-changed">, "set" | "add" | "remove">,
): void {
  passport.title = set?.title ?? passport.title;
  passport.objective = set?.objective ?? passport.objective;
  passport.risk = set?.risk ?? passport.risk;
  passport.nextActions = set?.nextActions ?? passport.nextActions;
  for (const field of LIST_FIELDS) {
    const kept = passport[field].filter((item) => !remove?.[field]?.includes(item));
    passport[field] = [...new Set([...kept, ...(add?.[field] ?? [])])];
  }
}

function move(task: Task, event: EventOf<"task-moved">): void {
  const { passport } = task;
  if (event.settles) delete task.conflict;
  if (event.from !== task.stage && event.to !== task.stage) task.conflict = [task.stage, event.to];
  task.stage = event.to;
  passport.closedAt = event.to === "completed" || event.to === "abandoned" ? event.ts : null;
  if (event.to === "blocked") passport.blockedReason = event.reason ?? "";
  else delete passport.blockedReason;
  if (event.verification) {
    const { status, evidence = [], summary = "" } = event.verification;
    passport.verification = { status, evidence, summary };
  }
}

/** What an automatic task is called wherever chats are withheld or forgotten. */
export const automaticTitle = (branch: string | null, paths: string[]): string =>
  `Work on ${branch ? `${branch}: ` : ""}${listSome(paths, 3)}`;

function edited(task: Task, { paths, ts }: EventOf<"task-edited">): void {
  const { passport } = task;
  task.files = { ...task.files, ...Object.fromEntries(paths.map((path) => [path, ts])) };
  if (!passport.automatic || passport.title !== passport.objective) return;
  passport.title = passport.objective = automaticTitle(passport.branch, Object.keys(task.files));
}

/** Applies one event in place. It rejects none, so that two copies of a task can merge by union. */
export function applyToTask(task: Task, raw: LedgerEvent): Task {
  const event = known(raw);
  const { passport } = task;
  passport.createdAt ||= event.ts;
  if (event.ts > passport.updatedAt) passport.updatedAt = event.ts;
  const { nextActions, constraints } = passport;
  switch (event.type) {
    case "task-edited":
      edited(task, event);
      break;
    case "task-named":
      delete passport.automatic;
      break;
    case "task-followed":
      passport.branch = event.branch;
      task.boundAt = event.ts;
      break;
    case "task-created":
      if (event.automatic) passport.automatic = true;
      task.created = true;
      change(passport, { set: event, add: event });
      passport.branch = event.branch ?? null;
      passport.baseHead = passport.currentHead = event.baseHead ?? null;
      break;
    case "task-changed":
      change(passport, event);
      break;
    case "task-moved":
      move(task, event);
      break;
    case "task-held":
      task.held = true;
      task.holder = event.worktree ?? ".";
      task.boundAt = event.ts;
      passport.branch = event.branch ?? null;
      break;
    case "task-parked":
      task.held = false;
      break;
    case "task-role": {
      const { status = "pending", summary = "" } = passport.roles[event.lane] ?? {};
      passport.roles = {
        ...passport.roles,
        [event.lane]: { status: event.status ?? status, summary: event.summary ?? summary },
      };
      break;
    }
    case "commit":
      break;
    case "checkpoint":
      if (event.settles) delete task.conflict;
      passport.nextActions = event.nextActions ?? passport.nextActions;
      break;
    default:
      return task;
  }
  // Another worktree's HEAD says nothing about this task.
  if ("head" in event && event.head && event.worktree === task.holder) passport.currentHead = event.head;
  if (String(passport.nextActions) !== String(nextActions)) task.planned = { ts: event.ts, head: passport.currentHead };
  if (passport.constraints !== constraints)
    task.constrained = passport.constraints.map((text) => task.constrained?.[constraints.indexOf(text)] ?? event.ts);
  passport.status = statusOf(task);
  return task;
}

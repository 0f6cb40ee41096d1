import type { RunOptions } from "../options.ts";
import { storedPlan } from "../stored-plan.ts";
import { isGoAhead } from "./go-ahead.ts";
import { isFinished, type Session, taskOf } from "./session.ts";

type Intent = Pick<RunOptions, "mode" | "task" | "request"> | { reply: string };

/** What a prompt asks for: a run, or only a reply. */
export async function intentOf(session: Session, request: string): Promise<Intent> {
  const mode = session.mode === "build" ? "auto" : session.mode;
  const passport = await taskOf(session);
  if (mode === "ask") return { mode, task: passport?.id, request };
  const task = passport && !isFinished(session, passport) ? passport.id : undefined;
  if (!isGoAhead(request)) return { mode, task, request };
  if (!task) return { reply: "This session has no unfinished task to go on with. Say what you want done." };
  const stored = mode === "plan" ? await storedPlan(session.project.pack.with({ task })) : null;
  if (stored && !stored.plan.stale) return { reply: "The plan is stored. Switch to Build mode to carry it out." };
  return { mode, task };
}

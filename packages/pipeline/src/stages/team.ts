import { AgentpackError, oneLine, type Role } from "@agentpack/core";
import type { Settings } from "../options.ts";
import { storedPlan } from "../stored-plan.ts";
import { type Specialist, type Tools, warn } from "./stage.ts";

const SPECIALITIES = {
  research: {
    code: "the code involved, and the cause of any bug",
    tests: "how it is tested, and what a test of this request needs",
    callers: "who else depends on that code, and what could break",
    conventions: "the project's conventions and documentation, and similar code to follow",
  },
  review: {
    correctness: "whether the change does what each criterion says",
    edges: "edge cases and error handling",
    regressions: "what else the change could break",
    clarity: "needless changes, clarity and documentation",
  },
};

const MAX_NOTE = 12_000;

/** Gives each specialist a step of the plan, in place of an earlier team's. Returns the number of the first. */
async function addSteps({ pack, passport }: Tools, stage: string, texts: string[], role: Role): Promise<number> {
  const stored = await storedPlan(pack);
  const { goal = passport.objective, steps = [], assumptions, files, risks, validation, notes } = stored?.plan ?? {};
  const kept = steps.filter(({ text }) => !text.startsWith(`Team ${stage}: `));
  const added = texts.map((text) => ({ text: `Team ${stage}: ${text}`, role }));
  const rest = stored && { assumptions, files, risks, validation, notes };
  await pack.setPlan({ plan: { goal: oneLine(goal, 2000), steps: [...kept, ...added], ...rest } });
  return kept.length + 1;
}

/** Runs the specialists side by side. Gives the reports of those that finished, and fails only if none did. */
export async function inTeam<Report>(
  tools: Tools,
  stage: keyof typeof SPECIALITIES,
  { size, budget, timeLimitMs }: NonNullable<Settings["team"]>,
  work: (specialist: Specialist) => Promise<Report>,
  describe: (report: Report) => string,
): Promise<{ name: string; report: Report }[]> {
  const { pack } = tools;
  const role = stage === "research" ? "scout" : "reviewer";
  const members = Object.entries(SPECIALITIES[stage]).slice(0, size);
  const first = await addSteps(
    tools,
    stage,
    members.map(([, focus]) => focus),
    role,
  );
  const mark = async (at: number, status: "in-progress" | "completed" | "failed") =>
    tools.emit({ type: "plan", steps: (await pack.updateStep({ step: first + at, status })).plan.steps });

  const ends = await Promise.allSettled(
    members.map(async ([name, focus], at) => {
      await mark(at, "in-progress");
      try {
        const { markdown: resume } = await pack.resume({ budget, query: focus });
        const report = await work({ name, focus, resume, timeLimitMs });
        await pack.note({ text: `The ${name} specialist: ${describe(report).slice(0, MAX_NOTE)}` });
        await mark(at, "completed");
        return { name, report };
      } catch (error) {
        await mark(at, "failed");
        if (!(error instanceof AgentpackError) || error.code !== "agent-failed") throw error;
        const message = `The ${name} specialist failed. ${error.message}`;
        await pack.note({ text: message });
        warn(tools, "specialist-failed", message, "The others' reports stand.");
        throw error;
      }
    }),
  );
  const reports = ends.flatMap((end) => (end.status === "fulfilled" ? [end.value] : []));
  const failures = ends.flatMap((end) => (end.status === "rejected" ? [end.reason] : []));
  // An interruption, or a read-only agent that wrote, is no one specialist's failure.
  const fatal = failures.find((error) => error?.code !== "agent-failed") ?? (reports.length === 0 && failures[0]);
  if (fatal) throw fatal;
  return reports;
}

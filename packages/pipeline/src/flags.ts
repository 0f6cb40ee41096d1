import { AGENTS } from "./agent/request.ts";

export interface Flag {
  description: string;
  /** What help calls its value. A flag without one is a switch. */
  value?: string;
  values?: readonly string[];
  range?: [least: number, most: number];
  short?: string;
}

const agent = { value: "agent", values: AGENTS };
const tokens: Omit<Flag, "description"> = { value: "tokens", range: [100, 200_000] };
const seconds: Omit<Flag, "description"> = { value: "seconds", range: [1, 86_400] };

export const FLAGS = {
  quick: { description: "Skip triage: one fix in place, with no worktree and no commit" },
  ask: { description: "Answer a question, read-only" },
  plan: { description: "Stop after a stored plan; no file changes" },
  "dry-run": { description: "Check the set-up and show the stages" },
  task: { description: "Carry out this task's plan, or go on with its run", value: "id" },
  agent: { description: `${AGENTS.join(", ")}; by default the first on PATH`, ...agent },
  model: { description: "By default the agent's own", value: "name" },
  "plan-agent": { description: "For the stages that only read; by default --agent", ...agent },
  "plan-model": { description: "For those stages; by default --model", value: "name" },
  "build-agent": { description: "For the stages that write; by default --agent", ...agent },
  "build-model": { description: "For those stages; by default --model", value: "name" },
  "max-rounds": { description: "For each loop (5)", value: "n", range: [1, 100] },
  "test-command": { description: "Gives the verdict; by default what the project's files suggest", value: "line" },
  "setup-command": { description: 'Runs once in the new worktree; "" for none', value: "line" },
  budget: { description: "For each stage's resume (8000)", ...tokens },
  timeout: { description: "For each agent and each command (1800)", ...seconds },
  team: { description: "Split research and review among read-only specialists" },
  "team-size": { description: "How many (3)", value: "n", range: [1, 4] },
  "team-budget": { description: "For each specialist's resume (4000)", ...tokens },
  "team-timeout": { description: "For each specialist (600)", ...seconds },
  root: { description: "The project; by default AGENTPACK_ROOT or the working directory", value: "dir" },
  verbose: { description: "Stream what the agents say and do", short: "v" },
  json: { description: "Print events, one JSON object a line" },
  acp: { description: "Serve editors over the Agent Client Protocol, on stdio" },
  help: { description: "Show this", short: "h" },
  version: { description: "Show the version" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export function helpText(): string {
  const rows = Object.entries<Flag>(FLAGS).map(([name, { short, value, description }]) => {
    const spelled = `${short ? `-${short}, ` : ""}--${name}${value ? ` <${value}>` : ""}`;
    return `  ${spelled.padEnd(26)}${description}`;
  });
  return [
    "From a request to a verified commit, in stages that share one task passport.",
    'Usage: agentpack-pipeline "<request>" [flags]        The request may be - for stdin.',
    rows.join("\n"),
    'Examples:\n  agentpack-pipeline "Orders are charged twice on a retry" --agent claude\n  agentpack-pipeline --task orders-are-charged --agent codex',
  ].join("\n\n");
}

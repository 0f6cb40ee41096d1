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
  quick: { description: "Make one small fix in your working tree, with no triage and no commit" },
  ask: { description: "Only answer a question, and change no files" },
  plan: { description: "Stop after storing a plan, and change no files" },
  "dry-run": { description: "Check the set-up and show the stages" },
  task: { description: "Carry out this task's plan, or continue its stopped run", value: "id" },
  agent: { description: `The agent to run: ${AGENTS.join(", ")}; by default the first on PATH`, ...agent },
  model: { description: "The model to use; by default the agent's own", value: "name" },
  "plan-agent": { description: "The agent for the stages that only read; by default --agent", ...agent },
  "plan-model": { description: "The model for those stages; by default --model", value: "name" },
  "build-agent": { description: "The agent for the stages that write; by default --agent", ...agent },
  "build-model": { description: "The model for those stages; by default --model", value: "name" },
  "max-rounds": {
    description: "The most attempts at writing the tests, and at writing the code (default 5)",
    value: "n",
    range: [1, 100],
  },
  "test-command": {
    description: "The command that runs the tests; by default detected from the project's files",
    value: "line",
  },
  "setup-command": { description: 'The command that sets up the new worktree; "" for none', value: "line" },
  budget: { description: "The size limit of the handoff that each stage gets (default 8000)", ...tokens },
  timeout: { description: "The time limit for each agent run and each command (default 1800)", ...seconds },
  team: { description: "Split research and review among several read-only agents" },
  "team-size": { description: "The number of agents in the team (default 3)", value: "n", range: [1, 4] },
  "team-budget": { description: "The size limit of each team agent's handoff (default 4000)", ...tokens },
  "team-timeout": { description: "The time limit for each team agent (default 600)", ...seconds },
  root: { description: "The project's folder; by default AGENTPACK_ROOT or the working directory", value: "dir" },
  verbose: { description: "Stream what the agents say and do", short: "v" },
  json: { description: "Print events as JSON, one object per line" },
  acp: { description: "Run as an agent for an editor, over the Agent Client Protocol on stdio" },
  help: { description: "Show help", short: "h" },
  version: { description: "Show the version" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export function helpText(): string {
  const rows = Object.entries<Flag>(FLAGS).map(([name, { short, value, description }]) => {
    const spelled = `${short ? `-${short}, ` : ""}--${name}${value ? ` <${value}>` : ""}`;
    return `  ${spelled.padEnd(26)}${description}`;
  });
  return [
    "Runs coding agents in stages, to take a request to a tested commit on a new branch.",
    'Usage: agentpack-pipeline "<request>" [flags]        The request may be - for stdin.',
    rows.join("\n"),
    'Examples:\n  agentpack-pipeline "Orders are charged twice on a retry" --agent claude\n  agentpack-pipeline --task orders-are-charged --agent codex',
  ].join("\n\n");
}

import { join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { chooseAgent } from "./agents.ts";
import { detectSetupCommand } from "./commands.ts";
import { type Result, STAGES, type StageName } from "./events.ts";
import type { RunOptions } from "./options.ts";
import { missingProgram } from "./program.ts";
import type { Project } from "./project.ts";
import { stages } from "./stages/index.ts";
import type { Start } from "./start.ts";

/** A run that will need a worktree learns at its start that it cannot have one. */
export async function requireCommit({ workspace, place }: Project): Promise<void> {
  if ((await workspace.repository.head()).head) return;
  const [problem, hint] = place.git
    ? ["has no commit yet", "Make one"]
    : ["is no git repository", "Run `git init` and commit"];
  throw new AgentpackError("git-failed", `${workspace.root} ${problem}.`, `${hint}, or use --quick, --ask or --plan.`);
}

/** Checks the set-up and shows the stages that are left. It writes nothing and starts no agent. */
export async function dryRun(project: Project, options: RunOptions, { progress }: Start): Promise<Result> {
  await requireCommit(project);
  const { testCommand, next, byReview, folder = "." } = progress;
  const setup = options.setupCommand ?? detectSetupCommand(project.workspace.root, folder);
  for (const [flag, command] of [
    ["--setup-command", setup],
    ["--test-command", testCommand],
  ]) {
    const program = command && missingProgram(command, join(project.workspace.root, folder));
    // The set-up may be what makes a program inside the project.
    if (!program || (setup && command !== setup && program.includes("/"))) continue;
    const message = `\`${command}\` cannot start: there is no program \`${program}\`.`;
    throw new AgentpackError("invalid-input", message, `Install it, or name another command with ${flag}.`);
  }
  const team = options.team && `a team of ${options.team.size}`;
  const remarks: Partial<Record<StageName, string | false>> = {
    quick: "in place, for a small request; the run ends there",
    research: team,
    worktree: setup ? `then \`${setup}\`` : "no set-up command",
    critique: `up to ${options.maxRounds} rounds`,
    test: `${testCommand ? `\`${testCommand}\`` : "no test command; name one with --test-command"}, up to ${options.maxRounds} rounds`,
    review: [testCommand && !byReview && "only if no test is practical", team].filter(Boolean).join(", "),
  };
  const skipped = (name: StageName) => (!testCommand || byReview) && (name === "write-tests" || name === "critique");
  const lines = STAGES.slice(STAGES.indexOf(next))
    .filter((name) => !skipped(name))
    .map((name) => {
      const kind = stages[name].agent;
      const { agent, model } = kind ? chooseAgent(options, kind) : {};
      const who = kind && `${agent}${model ? ` (${model})` : ""}, ${kind === "planning" ? "read-only" : "writes"}`;
      return `${name.padEnd(12)}${[who, remarks[name]].filter(Boolean).join("; ")}`.trimEnd();
    });
  const { changes } = await project.workspace.repository.state();
  const dirty = changes?.length
    ? [`Uncommitted changes (${changes.length}) stay where they are: a worktree starts from HEAD.`]
    : [];
  const where = folder === "." ? [] : [`Commands run in ${folder}.`];
  return {
    outcome: "ready",
    message: ["The set-up is in order. The stages:", ...lines, ...where, ...dirty].join("\n"),
  };
}

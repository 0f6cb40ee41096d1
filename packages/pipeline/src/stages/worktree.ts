import { AgentpackError, describeCheck } from "@agentpack/core";
import { detectSetupCommand } from "../commands.ts";
import { runCommand } from "./run-tests.ts";
import { type Stage, some, warn } from "./stage.ts";

/** Makes the worktree at most once, whatever interrupts this stage. */
const KEY = "pipeline-worktree";

export const worktree: Stage = {
  writes: "Make a sibling worktree on a branch of its own, then write and commit there",
  async run({ byReview, folder = "." }, tools) {
    const { pack, passport, workspace, options } = tools;
    const { changes } = await workspace.repository.state();
    if (changes?.length) {
      const message = `The worktree starts from HEAD, without your uncommitted changes to ${some(changes.map(({ path }) => path))}.`;
      warn(
        tools,
        "uncommitted-changes",
        message,
        "They stay as they are. If the task needs them, commit them and run it anew.",
      );
    }
    // From here on the plan's files are meant to change. It is measured in the tree where it was made.
    tools.emit({ type: "plan", steps: (await pack.updateStep({ step: 1, status: "in-progress" })).plan.steps });
    if (passport.status === "active" && passport.worktree === workspace.root) await pack.parkTask();
    const moved = (await pack.switchTask({ id: passport.id, worktree: true, key: KEY })).passport;
    const there = await tools.open(moved.worktree, folder);
    const { branch, head } = await there.workspace.repository.head();
    if (!branch || !head || there.workspace.root === workspace.root) {
      throw new AgentpackError(
        "git-failed",
        `The task's worktree is no longer at ${moved.worktree}.`,
        "Start a new run.",
      );
    }

    const command = options.setupCommand ?? detectSetupCommand(workspace.root, folder);
    const setup = command ? await runCommand({ pack: there.pack, options }, { command }) : undefined;
    if (setup && setup.exitCode !== 0) {
      const hint = `Read \`agentpack show ${setup.event.id}\`. Name another with --setup-command, or none with --setup-command "".`;
      throw new AgentpackError("io", `Setting up ${moved.worktree} failed: ${describeCheck(setup.evidence)}.`, hint);
    }
    const { checkpoint } = await there.pack.checkpoint({ summary: "The worktree is ready" });
    return {
      summary: `Made ${moved.worktree} on ${branch}${command ? `, and ran \`${command}\` there` : ""}.`,
      progress: {
        next: byReview ? "code" : "write-tests",
        round: 1,
        worktree: {
          branch,
          head,
          checkpoint: checkpoint.id,
          origin: workspace.root,
          setupCommand: command,
          readyAt: Date.now(),
        },
        frozenAt: checkpoint.id,
      },
    };
  },
};

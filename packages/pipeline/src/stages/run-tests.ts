import {
  AgentpackError,
  describeCheck,
  type Evidence,
  holdsNow,
  type Input,
  type RunResult,
  type Workspace,
} from "@agentpack/core";
import type { RunOptions } from "../options.ts";
import type { Tools } from "./stage.ts";

const MAX_OUTPUT = 1500;

/** Runs a command that is no evidence, within the time limit. Gives the end of its output. */
export async function runPlainly(
  runner: Workspace["runner"],
  options: RunOptions,
  command: string | string[],
): Promise<{ ok: boolean; output: string }> {
  let output = "";
  const { exitCode, signal } = await runner.run({
    command,
    signal: AbortSignal.any([options.signal, AbortSignal.timeout(options.timeLimitMs)]),
    onOutput(chunk) {
      output = (output + Buffer.from(chunk).toString()).slice(-MAX_OUTPUT);
    },
  });
  options.signal.throwIfAborted();
  return { ok: exitCode === 0 && !signal, output: output.trim() || `It exited ${exitCode}.` };
}

/** Runs a command as evidence, within the time limit. */
export async function runCommand(
  { pack, options }: Pick<Tools, "pack" | "options">,
  input: Input<"run">,
): Promise<RunResult> {
  const limit = AbortSignal.timeout(options.timeLimitMs);
  const result = await pack.run(input, { signal: AbortSignal.any([options.signal, limit]) });
  options.signal.throwIfAborted();
  return result;
}

interface TestRun {
  evidence: string;
  /** Every check in the line passed, on the files as they are now. */
  passed: boolean;
  said: string;
  /** Files that the run itself made, such as a coverage report. */
  leftovers: string[];
  fingerprint: string;
}

/** Decides a round. Whether the task is verified is the pack's verdict, at its close. */
export async function runTests(tools: Tools, command: string, folder = "."): Promise<TestRun> {
  const { files, root } = tools.workspace;
  const { pack } = folder === "." ? tools : await tools.open(root, folder);
  const before = await files.scan();
  await before.save();
  const { checks, exitCode, evidence } = await runCommand({ ...tools, pack }, { command, family: "test" });
  // No round of edits can mend that.
  if (evidence.why === "it did not start") {
    const hint = "Name another with --test-command, or prepare the worktree with --setup-command.";
    throw new AgentpackError("invalid-input", `The test command did not start: ${evidence.summary || command}`, hint);
  }
  const after = await files.scan();
  const made = (await after.changedSince(before.fingerprint))?.filter(({ change }) => change === "added") ?? [];
  const leftovers = made.map(({ path }) => path);
  // No round of edits can keep the run from making its own files.
  const ownDoing = ({ changedSince }: Evidence) =>
    changedSince.length > 0 && changedSince.every((path) => leftovers.includes(path));
  const judged = checks.filter(({ family }) => family !== "other");
  const weak = judged.find((check) => check.outcome !== "passed" || !(holdsNow(check) || ownDoing(check)));
  const shown = weak ?? judged[0] ?? evidence;
  return {
    evidence: shown.id,
    passed: !weak && exitCode === 0,
    said: `${describeCheck(shown)}.${!weak && exitCode !== 0 ? ` But the line exited ${exitCode}.` : ""} ${shown.summary}`.trim(),
    leftovers,
    fingerprint: after.fingerprint,
  };
}

/** Left in place, they would count as the next writer's work, and make the next run stale. */
export async function clearLeftovers({ pack }: Tools, checkpoint: string, paths: string[]): Promise<void> {
  if (paths.length > 0) await pack.restore({ checkpoint, paths, write: true });
}

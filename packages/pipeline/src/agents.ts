import { AgentpackError, type Role, type Workspace } from "@agentpack/core";
import { findAgent, requireAgent } from "./agent/find.ts";
import { AGENTS, type AgentChoice } from "./agent/request.ts";
import { runAgent } from "./agent/run.ts";
import type { StageName } from "./events.ts";
import type { RunOptions } from "./options.ts";
import { promptFor } from "./prompts.ts";
import { some, type Tools } from "./stages/stage.ts";

type Kind = "planning" | "building";

/** Fails for an agent that is not installed, so that a run does not find that out halfway. */
export function chooseAgent(options: RunOptions, kind: Kind): AgentChoice {
  const { model, agent = AGENTS.find(findAgent) } = options[kind];
  if (!agent) {
    const hint = `Install one of ${AGENTS.join(", ")}, and put it on PATH.`;
    throw new AgentpackError("no-client", "No coding agent is on PATH.", hint);
  }
  if (!options.runAgent) requireAgent(agent);
  return { agent, ...(model && { model }) };
}

interface Setting {
  options: RunOptions;
  stage: StageName | "ask";
  kind: Kind;
  workspace: Workspace;
  resume: string;
  redact(text: string): string;
  task?: string;
  role?: Role;
  /** The command that takes back whatever the agent changes. */
  wayBack(): Promise<string>;
}

/** Starts the agents of one stage. One that only reads is also held to that by the worktree's fingerprint. */
export function agentsOf({ options, stage, kind, workspace, task, role, redact, ...setting }: Setting): Tools["agent"] {
  const choice = chooseAgent(options, kind);
  // The first tells the agent's hooks that its prompt is not a person's request.
  const env = {
    AGENTPACK_DELEGATED: "1",
    ...(task && { AGENTPACK_TASK: task }),
    ...(role && { AGENTPACK_ROLE: role }),
  };

  const start: Tools["agent"] = async (name, material, specialist) => {
    const reply = await (options.runAgent ?? runAgent)({
      ...choice,
      prompt: promptFor(name, specialist?.resume ?? setting.resume, material, specialist?.focus),
      cwd: workspace.root,
      access: kind === "planning" ? "read" : "write",
      env,
      timeLimitMs: specialist?.timeLimitMs ?? options.timeLimitMs,
      signal: options.signal,
      onOutput: (output) => options.onEvent({ type: "agent", stage, specialist: specialist?.name, ...output }),
    });
    return redact(reply);
  };
  if (kind === "building") return start;

  return async (...request) => {
    const [before, { head }] = [await workspace.files.scan(), await workspace.repository.head()];
    await before.save();
    const [end] = await Promise.allSettled([start(...request)]);
    options.signal.throwIfAborted();
    const after = await workspace.files.scan();
    const changed = ((await after.changedSince(before.fingerprint)) ?? []).map(({ path }) => path);
    if ((await workspace.repository.head()).head !== head) changed.push("HEAD");
    if (changed.length > 0 || after.fingerprint !== before.fingerprint) {
      const message = `The ${stage} stage may only read, but ${some(changed) || "files"} changed while it ran. Its reply is not used.`;
      // The user may be at work in this tree too, so nothing is put back unasked.
      throw new AgentpackError(
        "out-of-scope",
        message,
        `If that was not you, go back with ${await setting.wayBack()}.`,
      );
    }
    if (end.status === "rejected") throw end.reason;
    return end.value;
  };
}

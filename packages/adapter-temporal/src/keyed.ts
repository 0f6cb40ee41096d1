import { createHash } from "node:crypto";
import type { Input, inputs, Pack, RunOptions, RunResult, Workspace } from "@agentpack/core";
import { keyedWrites } from "@agentpack/core/internal";
import { log } from "@temporalio/activity";
import type { Attempt } from "./attempt.ts";

/** These record the state of the files too, so the same words about other files are another write. */
const ABOUT_FILES = new Set<keyof typeof inputs>(["checkpoint", "recordSource", "addEvidence", "claim", "setRole"]);

/** An earlier attempt's run stands in for this one only if it ran to its end and left the files that are here now. */
async function runOnce(
  pack: Pack,
  workspace: Workspace,
  input: Input<"run">,
  options: RunOptions & { signal: AbortSignal },
): Promise<RunResult> {
  for (let round = 0; ; round++) {
    let repeated = false;
    const listening = pack.with({
      onWarning({ code, message, hint }) {
        if (code === "repeated-key") repeated = true;
        else log.warn(message, { code, hint });
      },
    });
    options.signal.throwIfAborted();
    const result = await listening.run({ ...input, key: round ? `${input.key}#${round}` : input.key }, options);
    options.signal.throwIfAborted();
    if (!repeated) return result;
    const { signal, fingerprint, origin, family } = result.event;
    // A check that another clone saw cannot verify the task here.
    if (signal || (origin === "imported" && family !== "other")) continue;
    if (fingerprint === (await workspace.files.scan()).fingerprint) return result;
  }
}

/** The pack for one attempt at an activity. */
export const keyedPack = (root: Pack, workspace: Workspace, attempt: Attempt): Pack =>
  keyedWrites(root, {
    prefix: attempt.key,
    digest: (text) => createHash("sha256").update(text).digest("hex").slice(0, 20),
    about: async (name) => (ABOUT_FILES.has(name) ? (await workspace.files.scan()).fingerprint : null),
    run(pack, input, options) {
      const signal = options?.signal ? AbortSignal.any([options.signal, attempt.signal]) : attempt.signal;
      return runOnce(pack, workspace, input, { ...options, signal });
    },
  });

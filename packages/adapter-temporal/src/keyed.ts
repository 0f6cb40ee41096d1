import { type Input, inputs, type Pack, type RunOptions, type RunResult, type Workspace } from "@agentpack/core";
import { log } from "@temporalio/activity";
import type { Attempt } from "./attempt.ts";

type Name = keyof typeof inputs;
type Method = (input: unknown, options: unknown) => Promise<unknown>;

export const takesKey = (name: Name): boolean => "key" in inputs[name].entries;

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
    const { signal, fingerprint } = result.event;
    if (!signal && (!fingerprint || fingerprint === (await workspace.files.scan()).fingerprint)) return result;
  }
}

/** The pack with a key on every write that has none: the nth call of a method has the same key in every attempt. */
export function keyedPack(root: Pack, workspace: Workspace, attempt: Attempt): Pack {
  const calls = new Map<Name, number>();
  const withKey = (name: Name, input: { key?: string } | undefined) => {
    const call = (calls.get(name) ?? 0) + 1;
    calls.set(name, call);
    return { ...input, key: input?.key ?? `${attempt.key}/${call}` };
  };
  const keyed = (pack: Pack): Pack => {
    const writes = (Object.keys(inputs) as Name[])
      .filter(takesKey)
      .map((name) => [
        name,
        (input?: object, options?: unknown) => (pack[name] as Method)(withKey(name, input), options),
      ]);
    return {
      ...pack,
      ...Object.fromEntries(writes),
      run(input: Input<"run">, options?: RunOptions) {
        const signal = options?.signal ? AbortSignal.any([options.signal, attempt.signal]) : attempt.signal;
        return runOnce(pack, workspace, { ...input, ...withKey("run", input) }, { ...options, signal });
      },
      with: (caller) => keyed(pack.with(caller)),
    };
  };
  return keyed(root);
}

import { createHash } from "node:crypto";
import { type Input, inputs, type Pack, type RunOptions, type RunResult, type Workspace } from "@agentpack/core";
import { log } from "@temporalio/activity";
import type { Attempt } from "./attempt.ts";

type Name = keyof typeof inputs;
type Method = (input: unknown, options: unknown) => Promise<unknown>;

export const takesKey = (name: Name): boolean => "key" in inputs[name].entries;

/** These record the state of the files too, so the same words about other files are another write. */
const ABOUT_FILES: ReadonlySet<Name> = new Set(["checkpoint", "recordSource", "addEvidence", "claim", "setRole"]);

// A model gives the same arguments in any order.
function sortFields(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const digestOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts, sortFields)).digest("hex").slice(0, 20);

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

/**
 * Gives every write that has no key one made of the activity's and the write's content. A retry then repeats nothing,
 * yet loses nothing that it says differently. Equal writes within one attempt are counted, and all kept.
 */
export function keyedPack(root: Pack, workspace: Workspace, attempt: Attempt): Pack {
  const counts = new Map<string, number>();
  async function keyFor(caller: object, name: Name, input: { key?: string } = {}): Promise<string> {
    if (input?.key !== undefined) return input.key;
    const files = ABOUT_FILES.has(name) ? (await workspace.files.scan()).fingerprint : null;
    const content = digestOf(caller, name, input, files);
    const count = (counts.get(content) ?? 0) + 1;
    counts.set(content, count);
    return `${attempt.key}/${content}/${count}`;
  }
  const keyed = (pack: Pack, caller: object): Pack => {
    const writes = (Object.keys(inputs) as Name[])
      .filter(takesKey)
      .map((name) => [
        name,
        async (input?: object, options?: unknown) =>
          (pack[name] as Method)({ ...input, key: await keyFor(caller, name, input) }, options),
      ]);
    return {
      ...pack,
      ...Object.fromEntries(writes),
      async run(input: Input<"run">, options?: RunOptions) {
        const signal = options?.signal ? AbortSignal.any([options.signal, attempt.signal]) : attempt.signal;
        return runOnce(pack, workspace, { ...input, key: await keyFor(caller, "run", input) }, { ...options, signal });
      },
      with: (next) => keyed(pack.with(next), { ...caller, ...next }),
    };
  };
  return keyed(root, {});
}

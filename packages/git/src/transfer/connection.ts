import { AgentpackError, type Place } from "@agentpack/core";
import { type GitResult, runGit } from "../repository/native.ts";
import { accessEnvironment } from "./address.ts";

/** A fixed author and time: the commit names no user, and the same files are the same commit. */
const AUTHOR = { NAME: "Agentpack", EMAIL: "bundle@agentpack.invalid", DATE: "1000000000 +0000" };
const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((who) =>
    Object.entries(AUTHOR).map(([name, value]) => [`GIT_${who}_${name}`, value]),
  ),
);

/** Git in a repository of ours, able to reach a remote as it does from the user's. */
export interface Connection {
  /** The address without credentials. */
  shown: string;
  attempt(args: string[], input?: string | Uint8Array): Promise<GitResult>;
  run(args: string[], input?: string | Uint8Array): Promise<string>;
  failure(problem: string): AgentpackError;
}

export async function connect(
  place: Place,
  { dir, address, hint, timeoutMs }: { dir: string; address: string; hint: string; timeoutMs?: number },
): Promise<Connection> {
  const env = { ...(await accessEnvironment(place)), ...IDENTITY, GIT_DIR: dir };
  const shown = address.replace(/\/\/[^/]*@/, "//");
  const attempt: Connection["attempt"] = (args, input) =>
    runGit(dir, ["-c", "gc.auto=0", "-c", "maintenance.auto=false", ...args], { env, input, timeoutMs });
  const failure = (problem: string) => new AgentpackError("git-failed", `Git failed on ${shown}: ${problem}.`, hint);
  const run: Connection["run"] = async (args, input) => {
    const { ok, output, problem } = await attempt(args, input);
    if (ok) return output;
    throw failure(problem);
  };
  return { shown, attempt, run, failure };
}

/** Why `git push --porcelain` failed. */
export const refusalIn = ({ output, problem }: GitResult): string => /^!\t.*\t(.*)$/m.exec(output)?.[1] ?? problem;

/** Without a terminal there is nobody to interrupt a remote that does not answer. */
export const networkLimit = (): number | undefined => (process.stdin.isTTY ? undefined : 120_000);

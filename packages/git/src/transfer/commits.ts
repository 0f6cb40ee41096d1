import type { Unpushed } from "@agentpack/core";
import { AgentpackError, type Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { holds } from "../repository/branch-fate.ts";
import { git, records, runGit } from "../repository/native.ts";
import { accessEnvironment } from "./address.ts";
import { networkLimit } from "./connection.ts";

export const linesOf = (output: string | null): string[] =>
  toText(output ?? "")
    .split("\n")
    .filter(Boolean);

export async function must(
  root: string,
  args: string[],
  input?: string | Uint8Array,
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const { ok, output, problem } = await runGit(root, args, { input, env: { ...env, GIT_LITERAL_PATHSPECS: "1" } });
  if (ok) return output;
  throw new AgentpackError("git-failed", `Git failed: ${problem}.`, "Put that right, and try again.");
}

export async function unpushed({ root }: Place): Promise<Unpushed> {
  const [head] = linesOf(await git(root, ["rev-parse", "--quiet", "--verify", "HEAD"]));
  const listed = head ? linesOf(await must(root, ["rev-list", "--boundary", head, "--not", "--remotes", "--"])) : [];
  const bases = listed.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
  const range = [head, ...bases.map((base) => `^${base}`), ""].join("\n");
  const log = (...args: string[]) =>
    must(
      root,
      ["log", "--stdin", "--root", "--cc", "--no-renames", "--no-show-signature", "--no-color", ...args],
      range,
    );
  return {
    count: listed.length - bases.length,
    bases: head && listed.length === 0 ? [head] : bases,
    async pack() {
      const patches = await log(
        "-p",
        "-U0",
        "--text",
        "--no-ext-diff",
        "--no-textconv",
        "--format=%w(0,1,1)%B%w(0,0,0)",
      );
      // A removed line is in a remote already, or was added by one of these.
      const text = patches.replace(/^(?:[^ +\n]|\+\+\+ ).*\n/gm, "").replace(/^[ +]/gm, "");
      return {
        bytes: Buffer.from(await must(root, ["pack-objects", "--quiet", "--revs", "--stdout"], range), "latin1"),
        text: Buffer.from(text.replaceAll("\0", ""), "latin1").toString(),
        added: records(await log("-z", "--format=", "--name-only", "--diff-filter=A")).map(toText),
      };
    },
  };
}

export async function usualRemote({ root }: Place): Promise<string | undefined> {
  const names = linesOf(await git(root, ["remote"]));
  return names.includes("origin") ? "origin" : names[0];
}

export async function isMerged(place: Place, commit: string): Promise<boolean> {
  const remote = await usualRemote(place);
  // Without a remote, nothing else holds the work.
  for (const name of remote ? ["HEAD", "main", "master"] : []) {
    const [tip] = linesOf(
      await git(place.root, ["rev-parse", "--quiet", "--verify", `refs/remotes/${remote}/${name}`]),
    );
    if (tip) return holds(place.root, commit, tip);
  }
  return false;
}

export async function bring(place: Place, head: string, bases: string[], pack: Uint8Array | null): Promise<void> {
  const { root } = place;
  const whole = async (commits: string[]) =>
    (
      await runGit(root, [
        "rev-list",
        "--quiet",
        "--objects",
        "--missing=allow-promisor",
        ...commits,
        "--not",
        "--all",
        "--",
      ])
    ).ok;
  if (await whole([head])) return;
  const options = { env: await accessEnvironment(place), timeoutMs: networkLimit() };
  for (const remote of linesOf(await git(root, ["remote"]))) {
    // A clone of one branch gets the others' commits only by their ids.
    for (const wanted of [[], bases]) {
      if (bases.length === 0 || (await whole(bases))) break;
      await runGit(
        root,
        ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote, ...wanted],
        options,
      );
    }
  }
  if (pack && (bases.length === 0 || (await whole(bases))))
    await must(root, ["unpack-objects", "-q", "--strict"], pack);
  if (await whole([head])) return;
  const message = `The work rests on commit ${(bases[0] ?? head).slice(0, 7)}, which no remote of this clone gave. Nothing was changed.`;
  throw new AgentpackError("git-failed", message, "Add the remote that has it with `git remote add`, and try again.");
}

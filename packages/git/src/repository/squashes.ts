import { git, records, runGit } from "./native.ts";
import type { Step } from "./reflog.ts";

const MAX_TIPS = 30;
const MAX_COMMITS = 50;
const MAX_TRIES = 8;

/** For each line of commits, the files in which the first differs from all the others. Removals are left out. */
async function differing(root: string, lines: string[][]): Promise<string[][]> {
  // Git echoes a line that names no commit, which sets the answers apart.
  const input = lines.map((ids) => `${ids.join(" ")}\n/\n`).join("");
  const flags = ["--stdin", "--no-commit-id", "-c", "-r", "--name-only", "--diff-filter=d"];
  const { ok, output } = await runGit(root, ["diff-tree", ...flags], { input });
  return ok ? output.split(/^\/\n/m).map((names) => names.split("\n").filter(Boolean)) : [];
}

/** Whether `tip` is others' work, and the commit changes every file that it changed. */
async function takesAll(root: string, { from, to }: Step, tip: string, own: Set<string>): Promise<boolean> {
  const names = ["diff", "--name-only", "--no-renames", "-z"];
  const [commits, theirs, ours] = await Promise.all([
    git(root, ["rev-list", `${from}..${tip}`, "--"]),
    git(root, [...names, `${from}...${tip}`, "--"]),
    git(root, [...names, `${from}`, to, "--"]),
  ]);
  if (!commits || !theirs || !ours || commits.split("\n").some((id) => own.has(id))) return false;
  const changed = new Set(records(ours));
  return records(theirs).every((path) => changed.has(path));
}

/**
 * Git logs the commit after `merge --squash` like any other. It is known by what it holds: all the changes of an older
 * branch, with one file at least just as that branch has it. Such a step becomes a merge with that branch.
 * `own` are the commits that HEAD has been at for this work, and `left` those of the branches that it has left.
 */
export async function withSquashes(root: string, steps: Step[], own: Set<string>, left: string[]): Promise<Step[]> {
  const commits = steps.filter((step) => step.from && step.committedAt).slice(-MAX_COMMITS);
  if (commits.length === 0) return steps;
  const refs = ["--ignore-missing", "--branches", "--remotes", ...left.slice(-MAX_TIPS), "--"];
  const listed = await git(root, ["rev-list", "--no-walk", "--timestamp", ...refs]);
  const tips = [...(listed ?? "").matchAll(/^(\d+) (\w+)/gm)]
    .map(([, seconds, id = ""]) => ({ id, seconds: Number(seconds) }))
    .filter(({ id }) => !own.has(id))
    .slice(0, MAX_TIPS);
  const pairs = commits.flatMap((step) =>
    tips.flatMap(({ id, seconds }) => (seconds < (step.committedAt ?? 0) && id !== step.from ? { step, tip: id } : [])),
  );
  if (pairs.length === 0) return steps;
  const [alone, together] = await Promise.all([
    differing(
      root,
      commits.map(({ from, to }) => [to, `${from}`]),
    ),
    differing(
      root,
      pairs.map(({ step, tip }) => [step.to, `${step.from}`, tip]),
    ),
  ]);
  const likely = pairs.filter(({ step }, at) =>
    alone[commits.indexOf(step)]?.some((path) => together[at]?.includes(path) === false),
  );
  const merged = new Map<Step, string>();
  for (const { step, tip } of likely.slice(0, MAX_TRIES))
    if (!merged.has(step) && (await takesAll(root, step, tip, own))) merged.set(step, tip);
  return steps.map((step) => (merged.has(step) ? { ...step, kind: "merge", squashed: merged.get(step) } : step));
}

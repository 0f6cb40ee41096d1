import type { GitHead, HistoryStart } from "@agentpack/core";
import type { RawPath } from "../files/raw-path.ts";
import { git, records, runGit } from "./native.ts";
import { type Step, stepsSince } from "./reflog.ts";

// A rebase keeps a commit's author, time and subject, by which the copy of an earlier commit is known.
const AUTHORSHIP = "--format=%x00%H %ae %at %s";

const commitsIn = (list: string) =>
  [...list.matchAll(/^\0(\w+) ((\S*) .*)/gm)].map(([, id = "", authorship, author]) => ({ id, authorship, author }));

/** Without a log: the new commits that no other branch has, and that are either unpushed or this user's. */
async function likelySteps(root: string, from: string | null, { branch, head }: GitHead): Promise<Step[] | null> {
  if (head === null) return [];
  const list = ["rev-list", "--reverse", "--first-parent", "--no-merges", head, ...(from ? [`^${from}`] : []), "--not"];
  const except = (...names: string[]) => (branch ? names.map((name) => `--exclude=${name}`) : []);
  const branches = [...except(`${branch}`), "--branches"];
  const [unpushed, onBranch, rewritten, email] = await Promise.all([
    git(root, [...list, ...branches, "--remotes", "--"]),
    git(root, [...list, ...branches, ...except(`*/${branch}`, "*/HEAD"), "--remotes", AUTHORSHIP, "--"]),
    from ? git(root, ["rev-list", AUTHORSHIP, from, `^${head}`, "--"]) : "",
    git(root, ["config", "user.email"]),
  ]);
  if (unpushed === null || onBranch === null || rewritten === null) return null;
  const earlier = new Set(commitsIn(rewritten).map(({ authorship }) => authorship));
  return commitsIn(onBranch)
    .filter(({ id, author }) => unpushed.includes(id) || author === email?.trim())
    .filter(({ authorship }) => !earlier.has(authorship))
    .map(({ id }) => ({ kind: "commit", from: null, to: id }));
}

/** What the commits changed and no later commit or reset put back. One git process compares all steps. */
async function netChanges(root: string, steps: Step[]): Promise<RawPath[] | null> {
  if (steps.length === 0) return [];
  const input = steps.map(({ from, to }) => (from ? `${to} ${from}\n` : `${to}\n`)).join("");
  const { ok, output } = await runGit(root, ["diff-tree", "--stdin", "--always", "--root", "-r", "-z"], { input });
  if (!ok) return null;
  const original = new Map<RawPath, string>();
  const fields = records(output).values();
  let at = -1;
  for (const field of fields) {
    if (!field.startsWith(":")) {
      // A commit that git has pruned gets no heading.
      at = steps.findIndex((step, index) => index > at && step.to === field);
      continue;
    }
    const path = fields.next().value ?? "";
    const [oldMode, newMode, oldId, newId] = field.slice(1).split(" ");
    if (original.get(path) === `${newMode} ${newId}`) original.delete(path);
    else if (steps[at]?.kind === "commit" && !original.has(path)) original.set(path, `${oldMode} ${oldId}`);
  }
  return [...original.keys()];
}

/** The files in which a merge that was concluded by hand holds lines that neither side had. */
async function editedInMerge(root: string, { from, to, squashed }: Step): Promise<RawPath[] | null> {
  const input = squashed ? `${to} ${from} ${squashed}\n` : `${to}\n`;
  const [names, patch] = await Promise.all([
    runGit(root, ["diff-tree", "--stdin", "-c", "-r", "-z", "--name-only", "--no-commit-id"], { input }),
    runGit(root, ["-c", "core.quotePath=false", "diff-tree", "--stdin", "--cc"], { input }),
  ]);
  if (!names.ok || !patch.ok) return null;
  const isQuoted = (path: RawPath) => /["\\]|[^ -~\x80-\xff]/.test(path);
  return records(names.output).filter((path) => isQuoted(path) || patch.output.includes(`\ndiff --cc ${path}\n`));
}

/** The paths that commits made in this worktree have changed since `start`. Null when git cannot tell. */
export async function committedPaths(
  root: string,
  gitDir: string,
  start: HistoryStart,
  now: GitHead,
): Promise<RawPath[] | null> {
  // The work may have gone on to a branch that was made from the one where it began.
  const branch = start.left || !start.branch ? start.branch : (now.branch ?? start.branch);
  const { steps, whole } = await stepsSince(root, gitDir, { ...start, branch }, now.head);
  const unlogged = whole || start.left ? [] : await likelySteps(root, start.head, now);
  if (unlogged === null) return null;
  const plain = steps.filter((step) => step.kind !== "merge");
  const found = await Promise.all([netChanges(root, plain), netChanges(root, unlogged)]);
  for (const step of steps) if (step.kind === "merge") found.push(await editedInMerge(root, step));
  return found.includes(null) ? null : found.flatMap((paths) => paths ?? []);
}

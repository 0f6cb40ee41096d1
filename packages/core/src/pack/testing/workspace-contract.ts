import type { FileChange, Workspace } from "../../model/ports/workspace.ts";
import { refused, same } from "./check.ts";

/** A workspace with no files yet, and a way to change them behind its back. */
export interface WorkspaceUnderTest {
  workspace: Workspace;
  /** Creates or replaces a file, and the folders above it. */
  write(path: string, content: string): void | Promise<void>;
  remove(path: string): void | Promise<void>;
}

/** One behaviour of every `Workspace`. `run` rejects if the workspace is at fault. */
export interface WorkspaceCase {
  name: string;
  run(open: () => WorkspaceUnderTest | Promise<WorkspaceUnderTest>): Promise<void>;
}

const OPTIONS = { maxFileBytes: 100 };
const SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
const EDITS = ["changed a.txt", "added new.txt", "removed src/b.txt"];

const listed = (changes: FileChange[] | null) => changes?.map(({ change, path }) => `${change} ${path}`);
const codeOf = async (promise: Promise<unknown>) => ((await refused("the call", promise)) as { code?: string }).code;

async function textIn({ files }: Workspace, path: string): Promise<string | null> {
  const pieces = await files.read(path);
  const bytes: number[] = [];
  for await (const piece of pieces ?? []) bytes.push(...piece);
  return pieces && new TextDecoder().decode(Uint8Array.from(bytes));
}

/** The edit of a.txt keeps its size. */
async function edit({ write, remove }: WorkspaceUnderTest): Promise<void> {
  await write("a.txt", "abd");
  await write("new.txt", "quite new\n");
  await remove("src/b.txt");
}

/** Each begins with a.txt and src/b.txt. */
const cases: Record<string, (subject: WorkspaceUnderTest) => Promise<void>> = {
  async "a typed path becomes one in the worktree, or is refused"({ workspace: { files, root } }) {
    for (const typed of ["src/b.txt", "./src/b.txt", "src\\b.txt", "src/../src/b.txt", `${root}/src/b.txt`])
      same(typed, await files.resolve(typed), "src/b.txt");
    same("the top, and a missing file", [await files.resolve("."), await files.resolve("none")], [".", "none"]);
    for (const typed of ["../x", `${root}-2/x`]) same(typed, await codeOf(files.resolve(typed)), "outside-worktree");
  },
  async "a file is read whole, a missing one is null, and a folder is refused"({ workspace }) {
    same("texts", [await textIn(workspace, "a.txt"), await textIn(workspace, "none")], ["abc", null]);
    same("folder", await codeOf(workspace.files.read("src")), "not-a-file");
  },
  async "a digest is SHA-256, and its text hash is blind to CRLF"({ workspace, write }) {
    await write("crlf.txt", "one\r\n");
    const paths = ["a.txt", "src/b.txt", "crlf.txt", "none", "src", "../x"];
    const [abc, lf, crlf, ...rest] = await workspace.files.digest(paths);
    same("digest", abc, { hash: SHA256_OF_ABC, textHash: SHA256_OF_ABC, size: 3 });
    same("equal hashes", [lf?.hash === crlf?.hash, lf?.textHash === crlf?.textHash], [false, true]);
    same("no files", rest, [null, null, null]);
  },
  async "a fingerprint follows the content and nothing else"({ workspace: { files }, write }) {
    const { fingerprint } = await files.scan();
    await write("a.txt", "abd");
    same("same after an edit", (await files.scan()).fingerprint === fingerprint, false);
    await write("a.txt", "abc");
    same("after it is put back", (await files.scan()).fingerprint, fingerprint);
  },
  async "a scan names what changed since a saved one, and admits when it cannot"(subject) {
    const before = await subject.workspace.files.scan();
    same("saved", await before.save(), true);
    await edit(subject);
    const now = await subject.workspace.files.scan();
    same("changes", listed(await now.changedSince(before.fingerprint)), EDITS);
    same("unknown fingerprint", await now.changedSince("0".repeat(before.fingerprint.length)), null);
  },
  async "snapshots differ by their edits, from each other and from the worktree"(subject) {
    const { snapshots, files } = subject.workspace;
    const { id, fingerprint } = await snapshots.take(OPTIONS);
    same("again", [(await snapshots.take(OPTIONS)).id, (await files.scan()).fingerprint], [id, fingerprint]);
    await edit(subject);
    for (const to of [null, (await snapshots.take(OPTIONS)).id])
      same("diff", listed(await snapshots.diff(id, to, OPTIONS)), EDITS);
    const only = await snapshots.diff(id, null, { ...OPTIONS, patch: true, only: (path) => path === "new.txt" });
    same(
      "patches",
      only.map(({ patch }) => patch?.includes("\n+quite new\n")),
      [true],
    );
    same("missing snapshot", await codeOf(snapshots.diff("0".repeat(id.length), null, OPTIONS)), "no-snapshot");
  },
  async "a file that a snapshot skips is named, and never called added"({ workspace: { snapshots }, write }) {
    await write("large.txt", "x".repeat(101));
    const { id, skipped } = await snapshots.take({ ...OPTIONS, secret: (path) => path === "a.txt" });
    same("skipped", skipped.map(({ path, reason }) => `${path} ${reason}`).sort(), [
      "a.txt secret",
      "large.txt too-large",
    ]);
    same("diff", await snapshots.diff(id, null, { maxFileBytes: 1000 }), []);
  },
  async "a kept file gives its hunks"({ workspace: { snapshots } }) {
    const bytes = (text: string) => new TextEncoder().encode(text);
    const id = await snapshots.keepFile("c.txt", bytes("one\n"));
    same("hunks", (await snapshots.hunksSince(id, "c.txt", bytes("two\n"), 0))?.includes("-one\n+two"), true);
  },
  async "a plan changes nothing, and applying it brings a snapshot back"(subject) {
    const { snapshots, restorer, files } = subject.workspace;
    const { id, fingerprint } = await snapshots.take(OPTIONS);
    await edit(subject);
    await restorer.exclusively(async () => {
      const plan = await restorer.plan(id, { ...OPTIONS, only: () => true, ignoredToo: false });
      same(
        "plan",
        plan.files.map(({ action }) => action),
        ["replace", "delete", "create"],
      );
      same("after planning", await textIn(subject.workspace, "a.txt"), "abd");
      const snapshot = (await snapshots.take(OPTIONS)).id;
      await restorer.apply(plan, { checkpoint: "safety", snapshot, createdAt: new Date().toISOString(), undo: "undo" });
      await restorer.settle();
    });
    same("after", [(await files.scan()).fingerprint, await restorer.unfinished(() => new Date())], [fingerprint, null]);
  },
  async "a program that is missing ends with 127, and says why"({ workspace: { runner } }) {
    const { exitCode, startError } = await runner.run({ command: ["no-such-program-anywhere"], onOutput() {} });
    same("exit", [exitCode, typeof startError], [127, "string"]);
  },
};

/** What every `Workspace` must do, for any test runner, as `storeContract` is used. */
export const workspaceContract: readonly WorkspaceCase[] = Object.entries(cases).map(([name, check]) => ({
  name,
  async run(open) {
    const subject = await open();
    await subject.write("a.txt", "abc");
    await subject.write("src/b.txt", "one\n");
    await check(subject);
  },
}));

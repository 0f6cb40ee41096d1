import { AgentpackError } from "../../base/error.ts";
import { decodeText } from "../../base/text/decode.ts";
import type {
  FileChange,
  FileDigest,
  Runner,
  SkippedFile,
  SnapshotOptions,
  Workspace,
} from "../../model/ports/workspace.ts";
import { hashOf } from "../../work/sources/content.ts";
import { memoryRestorer } from "./restorer.ts";

/** A workspace whose files the caller writes and removes. */
export interface MemoryWorkspace extends Workspace {
  /** Creates or replaces a file. */
  write(path: string, content: string | Uint8Array): void;
  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void;
}

type File = FileDigest & { bytes: Uint8Array };
type Tree = Map<string, File>;

const ROOT = "/memory";

const bytesOf = (content: string | Uint8Array) =>
  typeof content === "string" ? new TextEncoder().encode(content) : Uint8Array.from(content);
const isBinary = (bytes: Uint8Array) => bytes.subarray(0, 8000).includes(0);

function fileOf(content: string | Uint8Array): File {
  const bytes = bytesOf(content);
  const text = isBinary(bytes) ? bytes : bytes.filter((byte, at) => byte !== 13 || bytes[at + 1] !== 10);
  return { bytes, hash: hashOf(bytes), textHash: hashOf(text), size: bytes.length };
}

function idOf(tree: Tree, skipped: SkippedFile[] = []): string {
  const files = [...tree.keys()].sort().map((path) => [path, tree.get(path)?.hash]);
  return hashOf(JSON.stringify([files, skipped])).slice(0, 40);
}

/** Null for a path that leaves the worktree. */
function normalize(typed: string): string | null {
  const parts: string[] = [];
  for (const part of (/^[\\/]/.test(typed) ? typed : `${ROOT}/${typed}`).split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  const inside = `/${parts.shift()}` === ROOT && parts[0] !== ".agentpack" && !parts.includes(".git");
  return inside && !/^[a-z]:[\\/]/i.test(typed) ? parts.join("/") || "." : null;
}

function resolve(typed: string): string {
  const path = normalize(typed);
  if (path !== null) return path;
  throw new AgentpackError("outside-worktree", `${typed} lies outside the worktree.`, `Name a file in ${ROOT}.`);
}

function compare(before: Tree, after: Tree): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .filter((path) => before.get(path)?.hash !== after.get(path)?.hash)
    .map((path) => ({ path, change: !before.has(path) ? "added" : after.has(path) ? "changed" : "removed" }));
}

function withRenames(changes: FileChange[], before: Tree, after: Tree): FileChange[] {
  const result = new Map(changes.map((change) => [change.path, change]));
  for (const { path, change } of changes) {
    const file = after.get(path);
    if (change !== "added" || !file?.size) continue;
    const source = [...result.values()].find(
      (old) => old.change === "removed" && before.get(old.path)?.hash === file.hash,
    );
    if (!source) continue;
    result.delete(source.path);
    result.set(path, { path, change: "renamed", from: source.path });
  }
  return [...result.values()];
}

/** A unified diff with one hunk, from the first line that differs to the last. */
function patchOf({ path, from = path }: FileChange, before: Tree, after: Tree): string {
  const sides = [before.get(from), after.get(path)];
  const [oldName, newName] = [sides[0] ? `a/${from}` : "/dev/null", sides[1] ? `b/${path}` : "/dev/null"];
  const header = `diff --git a/${from} b/${path}\n`;
  if (from !== path) return `${header}rename from ${from}\nrename to ${path}\n`;
  if (sides.some((file) => file && isBinary(file.bytes))) return `Binary files ${oldName} and ${newName} differ\n`;
  return `${header}--- ${oldName}\n+++ ${newName}\n${hunkOf(sides.map((file) => (file ? decodeText(file.bytes) : "")))}`;
}

function hunkOf(texts: string[]): string {
  const [old = [], now = []] = texts.map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const range = (lines: string[]) => `${lines.length ? head + 1 : head},${lines.length}`;
  const marked = (mark: string, lines: string[]) =>
    lines.map((line) => mark + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
  return `@@ -${range(removed)} +${range(added)} @@\n${marked("-", removed)}${marked("+", added)}`;
}

async function noRepository(): Promise<never> {
  throw new AgentpackError("git-failed", "This workspace has no git repository.", "Use a workspace on disk.");
}

const noRunner: Runner = {
  run: async () => ({ exitCode: 127, signal: null, startError: "this workspace cannot run commands" }),
  environment: () => ({}),
};

/** A worktree in memory, without git. Commands go to `options.runner`; without one they end with 127. */
export function memoryWorkspace(
  files: Record<string, string | Uint8Array> = {},
  options: { runner?: Partial<Runner> } = {},
): MemoryWorkspace {
  const tree: Tree = new Map(Object.entries(files).map(([path, content]) => [resolve(path), fileOf(content)]));
  const manifests = new Map<string, Tree>();
  const snapshots = new Map<string, { held: Tree; skipped: SkippedFile[] }>();
  const under = (folder: string) => [...tree.keys()].filter((path) => folder === "." || path.startsWith(`${folder}/`));

  function capture({ maxFileBytes, exclude, secret }: SnapshotOptions) {
    const held: Tree = new Map();
    const skipped: SkippedFile[] = [];
    for (const [path, file] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
      if (exclude?.(path)) skipped.push({ path, reason: "excluded" });
      else if (secret?.(path)) skipped.push({ path, reason: "secret" });
      else if (file.size > maxFileBytes) skipped.push({ path, reason: "too-large" });
      else held.set(path, file);
    }
    return { held, skipped };
  }

  function stored(id: string) {
    const snapshot = snapshots.get(id);
    if (snapshot) return snapshot;
    throw new AgentpackError("no-snapshot", `Snapshot ${id} is not in this workspace.`, "Take a new checkpoint.");
  }

  return {
    root: ROOT,
    dir: ".",
    write: (path, content) => void tree.set(resolve(path), fileOf(content)),
    remove(typed) {
      for (const path of [resolve(typed), ...under(resolve(typed))]) tree.delete(path);
    },
    repository: {
      head: async () => ({ branch: null, head: null }),
      state: async () => ({ available: false, branch: null, head: null, changes: null }),
      commitsSince: async () => null,
      historySince: async () => ({ moved: [], committed: [], incoming: [] }),
      pathsBeside: async () => null,
      staged: noRepository,
      addWorktree: noRepository,
    },
    files: {
      resolve: async (typed) => resolve(typed),
      async read(typed) {
        const path = resolve(typed);
        const file = tree.get(path);
        if (path === "." || under(path).length > 0) {
          throw new AgentpackError("not-a-file", `${path} is not a regular file.`, "Name a file, not a folder.");
        }
        if (!file) return null;
        return (async function* () {
          yield file.bytes.slice();
        })();
      },
      digest: async (paths) =>
        paths.map((path) => {
          const file = tree.get(normalize(path) ?? "");
          return file ? { hash: file.hash, textHash: file.textHash, size: file.size } : null;
        }),
      touchedSince: async (paths) => paths,
      async scan() {
        const now = new Map(tree);
        const fingerprint = idOf(now);
        return {
          fingerprint,
          async changedSince(earlier) {
            const before = earlier === fingerprint ? now : manifests.get(earlier);
            return before ? compare(before, now) : null;
          },
          files: () => [...now].map(([path, { size, hash }]) => ({ path, size, content: hash })),
          async save() {
            manifests.set(fingerprint, now);
            return true;
          },
        };
      },
    },
    snapshots: {
      async take(settings) {
        const { held, skipped } = capture(settings);
        const [id, fingerprint] = [idOf(held, skipped), idOf(tree)];
        snapshots.set(id, { held, skipped });
        manifests.set(fingerprint, new Map(tree));
        return { id, fingerprint, skipped: [...skipped] };
      },
      async keepFile(path, bytes) {
        const held = new Map([[path, fileOf(bytes)]]);
        snapshots.set(idOf(held), { held, skipped: [] });
        return idOf(held);
      },
      async hunksSince(snapshot, path, now) {
        const old = snapshots.get(snapshot)?.held.get(path)?.bytes;
        if (!old) return null;
        if (isBinary(old) || isBinary(now)) return "Binary files differ\n";
        const texts = [old, now].map((bytes) => decodeText(bytes).replaceAll("\r\n", "\n"));
        return texts[0] === texts[1] ? "" : hunkOf(texts);
      },
      async diff(from, to, settings) {
        const [before, after] = [stored(from), to === null ? capture(settings) : stored(to)];
        const unseen = new Set([...before.skipped, ...after.skipped].map((file) => file.path));
        const wanted = ({ path }: FileChange) => !unseen.has(path) && (settings.only?.(path) ?? true);
        const changes = withRenames(compare(before.held, after.held).filter(wanted), before.held, after.held);
        if (!settings.patch) return changes;
        return changes.map((change) => ({ ...change, patch: patchOf(change, before.held, after.held) }));
      },
    },
    restorer: memoryRestorer(tree, capture, stored),
    runner: { ...noRunner, ...options.runner },
  };
}

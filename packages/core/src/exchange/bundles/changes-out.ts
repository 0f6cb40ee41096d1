import { AgentpackError } from "../../base/error.ts";
import { isSecretFile } from "../../base/redaction/files.ts";
import { byteText, decodeText } from "../../base/text/decode.ts";
import { listSome } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import { MAX_BUNDLE_BYTES } from "../../model/inputs/bundles.ts";
import type { FileVersions } from "../../model/ports/transfer.ts";
import { tooLarge } from "./file.ts";
import { type Lineages, readLineages, saveLineages } from "./lineage.ts";
import { LINK, modeOf, objectId, toBase64 } from "./objects.ts";
import { transferOf } from "./outgoing.ts";
import { isFilePath, linkStaysInside } from "./paths.ts";
import type { Changes } from "./schema.ts";

const WAYS_OUT = "commit it, have git ignore it, or leave out --with-changes";
const BASE64_GROWTH = 4 / 3;

function refuse(paths: string[], code: "secret-in-changes" | "unsupported", problem: string, hint: string): void {
  if (paths.length > 0) throw new AgentpackError(code, `${problem}: ${listSome(paths, 10)}. Nothing was sent.`, hint);
}

function holdsSecret(ctx: Context, bytes: Uint8Array): boolean {
  // Without its NULs, a secret also shows in UTF-16 that has no BOM.
  const text = decodeText(bytes).replaceAll("\0", "");
  return ctx.redact(text) !== text;
}

/** An earlier export that lies in the worktree is no part of the work. */
const isBundleOf = (task: string, bytes: Uint8Array): boolean =>
  byteText(bytes.subarray(0, 19)) === '{"agentpackBundle":' && decodeText(bytes).includes(`\n"task":"${task}"`);

async function uncommitted(ctx: Context): Promise<{ commit: string | null; paths: string[] }> {
  const { available, head, changes } = await ctx.workspace.repository.state();
  if (changes) return { commit: head, paths: changes.flatMap(({ path, from }) => (from ? [from, path] : [path])) };
  const message = `The uncommitted work is not known, since ${available ? "git is missing or failed" : "this is no git repository"}.`;
  throw new AgentpackError("unsupported", message, "Check that `git status` works, or leave out --with-changes.");
}

/** The uncommitted work, exactly as it is. It cannot be redacted, so it is refused if it holds a secret. */
export async function readChanges(ctx: Context, task: string, lineages: Lineages): Promise<Changes> {
  const transfer = transferOf(ctx);
  const { commit, paths: edited } = await uncommitted(ctx);
  const unnamable = edited.filter((path) => !isFilePath(path));
  refuse(unnamable, "unsupported", "A bundle cannot hold a file of this name", `Rename it, ${WAYS_OUT}.`);
  // An edit that travelled and was then undone has to be undone elsewhere too.
  const carried = [...lineages].filter(([, lineage]) => lineage.commit === commit).map(([path]) => path);
  const candidates = [...new Set([...edited, ...carried])].sort();
  const ignored = new Set(await transfer.ignored(candidates));
  const found = await transfer.versions(candidates);
  const looks = candidates.map((path, at) => ({ path, ...(found[at] as FileVersions) }));

  const nested = looks.filter(({ folder, committed }) => folder && (!committed || committed.startsWith("16")));
  if (nested.length > 0) {
    const names = listSome(
      nested.map(({ path }) => path),
      5,
    );
    const message = `Nested repositories are not in the bundle: ${names}.`;
    ctx.warn({ code: "nested-repository", message, hint: "Commit and push their work with git." });
  }
  const files = looks.filter((look) => !nested.includes(look) && !(look.now && ignored.has(look.path)));
  if (files.reduce((sum, { size }) => sum + size, 0) * BASE64_GROWTH > MAX_BUNDLE_BYTES) {
    const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
    throw tooLarge(`The largest changed file is ${listSome([largest.path], 1)}: ${WAYS_OUT}.`);
  }

  const changes: Changes = { commit, tree: await transfer.treeOf("HEAD"), files: [], blobs: {} };
  const secrets: string[] = [];
  const strayLinks: string[] = [];
  const undone: string[] = [];
  for (const { path, now, filtered, committed } of files) {
    const clean = filtered === committed;
    let version = null;
    if (now) {
      const bytes = await transfer.read(path);
      const id = objectId("blob", bytes);
      // A key may look like nothing, so a file of secrets that nobody has committed counts by its name.
      const secret = (!committed && isSecretFile(path)) || holdsSecret(ctx, bytes) || ctx.redact(path) !== path;
      if ((secret && clean) || (!committed && isBundleOf(task, bytes))) continue;
      if (secret) secrets.push(ctx.redact(path));
      if (modeOf(now) === LINK && !linkStaysInside(path, byteText(bytes))) strayLinks.push(path);
      changes.blobs[id] = toBase64(bytes);
      version = `${modeOf(now)} ${id}`;
    }
    const earlier = lineages.get(path)?.versions ?? [];
    const versions = earlier.at(-1) === version ? earlier : [...earlier, version];
    if (clean && earlier.length > 0 && versions !== earlier) undone.push(path);
    changes.files.push({ path, base: committed, versions });
    lineages.set(path, { commit, versions });
  }
  const hint = "Take the secret out, have git ignore the file, or leave out --with-changes.";
  refuse(secrets, "secret-in-changes", "The uncommitted work holds a secret, in", hint);
  refuse(strayLinks, "unsupported", "A bundle cannot hold a link out of the worktree", `Remove it, ${WAYS_OUT}.`);
  if (undone.length > 0) {
    const message = `Earlier bundles changed ${listSome(undone, 10)}. That is undone here, so this one undoes it elsewhere.`;
    ctx.warn({
      code: "changes-undone",
      message,
      hint: "If you only set that work aside, bring it back and send again.",
    });
  }
  return changes;
}

/** The same, with the versions that earlier bundles carried. */
export async function collectChanges(ctx: Context, task: string): Promise<Changes> {
  const lineages = await readLineages(ctx, task);
  const changes = await readChanges(ctx, task, lineages);
  if (changes.files.length > 0) await saveLineages(ctx, task, lineages);
  return changes;
}

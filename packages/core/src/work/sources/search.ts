import { baseName } from "../../base/text/path.ts";
import type { Context } from "../../ledger/context.ts";
import type { Conclusion } from "../../ledger/views/sources.ts";
import type { FileDigest, Scan } from "../../model/ports/workspace.ts";
import { locate } from "./anchor.ts";
import { bytesOf, hashWithCrlf } from "./content.ts";
import { type Lines, likeness, linesOf } from "./lines.ts";
import { sameContent, type Verdict } from "./status.ts";

/** Judges conclusions whose file is not as it was. It gives undefined when the file could not be read. */
export interface Search {
  inPlace(conclusion: Conclusion, now: FileDigest): Promise<Verdict | undefined>;
  elsewhere(conclusion: Conclusion, scan: Scan): Promise<Verdict>;
}

export const MAX_TWINS = 20;
// Past these limits a file that moved is called missing, which errs on the safe side.
const MAX_CANDIDATES = 2000;
const MAX_EDITED_BYTES = 16 << 20;
/** The share of its lines that makes a new file the old one, when it holds the recorded range and when it does not. */
const LIKE_WITH_RANGE = 1 / 3;
const LIKE_WITHOUT = 1 / 2;

/** The files that were not there when the conclusion was recorded, the likeliest first. `exact` ones count only unedited. */
async function newFiles(ctx: Context, conclusion: Conclusion, scan: Scan): Promise<{ exact: string[]; any: string[] }> {
  const { path, fingerprint, head, twins, size = 0, recordedAt } = conclusion;
  const changes = fingerprint ? await scan.changedSince(fingerprint) : null;
  let files = scan.files().filter((file) => file.size > 0 && !twins?.includes(file.path));
  if (changes) {
    const added = new Set(changes.flatMap((change) => (change.change === "added" ? change.path : [])));
    files = files.filter((file) => added.has(file.path));
  } else {
    const committed = await ctx.workspace.repository.pathsBeside(path, head);
    if (twins ? twins.length >= MAX_TWINS : !committed) return { exact: [], any: [] };
    const old = new Set(committed);
    files = files.filter((file) => !old.has(file.path));
  }
  const otherName = (file: { path: string }) => Number(baseName(file.path) !== baseName(path));
  const paths = files
    .sort(
      (a, b) =>
        otherName(a) - otherName(b) || Math.abs(a.size - size) - Math.abs(b.size - size) || (a.path < b.path ? -1 : 1),
    )
    .filter((file) => file.size <= Math.max(size * 2, MAX_EDITED_BYTES))
    .slice(0, MAX_CANDIDATES)
    .map((file) => file.path);
  const any = changes ? paths : await ctx.workspace.files.touchedSince(paths, recordedAt);
  // Renaming a folder leaves its files' times alone. Those with the same bytes that are no twins are new all the same.
  const sameSize = new Set(files.flatMap((file) => (twins && file.size === size ? file.path : [])));
  return { exact: paths.filter((one) => sameSize.has(one)), any };
}

export function searchIn(ctx: Context): Search {
  const digests = new Map<string, FileDigest | null | undefined>();
  const texts = new Map<string, Lines | null>();

  async function linesAt(path: string, digest: FileDigest): Promise<Lines | null> {
    if (!texts.has(digest.hash)) {
      const bytes = await bytesOf(ctx, path, digest);
      texts.set(digest.hash, bytes && linesOf(bytes));
    }
    return texts.get(digest.hash) ?? null;
  }

  async function renamedAndEdited({ anchor, lines: range, sketch = [] }: Conclusion, paths: string[]) {
    let best: { verdict: Verdict; score: number } = { verdict: { status: "missing" }, score: 0 };
    let left = MAX_EDITED_BYTES;
    for (const path of sketch.length > 0 ? paths : []) {
      const digest = digests.get(path);
      if (!digest || digest.size > left) continue;
      left -= digest.size;
      const text = await linesAt(path, digest);
      const like = text ? likeness(sketch, text) : 0;
      const lines = text && anchor && range && like >= LIKE_WITH_RANGE ? locate(text, anchor, range) : null;
      const score = lines ? 1 + like : like >= LIKE_WITHOUT ? like : 0;
      if (score <= best.score) continue;
      best = { score, verdict: lines ? { status: "moved", at: path, lines } : { status: "missing", at: path } };
    }
    return best.verdict;
  }

  return {
    async inPlace({ path, anchor, lines: range, hash }, now) {
      if (anchor && range) {
        const text = await linesAt(path, now);
        if (!text) return undefined;
        const lines = locate(text, anchor, range);
        return lines ? { status: "intact", lines } : { status: "changed" };
      }
      // The oldest conclusions have the hash of the raw bytes alone, which may have had CRLF.
      const bytes = await bytesOf(ctx, path, now);
      if (!bytes) return undefined;
      return !bytes.includes(0) && hashWithCrlf(bytes) === hash
        ? { status: "unchanged", lines: range }
        : { status: "changed" };
    },
    async elsewhere(conclusion, scan) {
      const { exact, any } = await newFiles(ctx, conclusion, scan);
      const paths = [...new Set([...any, ...exact])];
      const unread = paths.filter((path) => !digests.has(path));
      for (const [i, digest] of (await ctx.workspace.files.digest(unread)).entries())
        digests.set(unread[i] ?? "", digest);
      const same = paths.filter((path) => sameContent(conclusion, digests.get(path)));
      if (conclusion.sketch?.length === 1) {
        // One line may be boilerplate, which any new file could hold.
        for (const at of same.slice(0, MAX_TWINS)) {
          const renamed = await ctx.workspace.repository.wasRenamed?.(conclusion.path, at, conclusion.recordedAt);
          if (renamed ?? true) return { status: "moved", at, lines: conclusion.lines };
        }
        return { status: "missing" };
      }
      const [at] = same;
      return at ? { status: "moved", at, lines: conclusion.lines } : renamedAndEdited(conclusion, any);
    },
  };
}

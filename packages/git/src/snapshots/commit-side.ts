import { AgentpackError, type DiffOptions, oneLine, type Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { buildTrees, type Leaf } from "../objects/tree.ts";
import { git, records } from "../repository/native.ts";
import type { Layout } from "./layout.ts";

/** A commit's files, laid out as a snapshot's are. */
export async function commitSide(
  place: Place,
  commit: string,
  { only, maxFileBytes }: DiffOptions,
): Promise<Layout & { trees: Map<string, Buffer>; bytes(leaf: Leaf): Promise<Buffer> }> {
  async function read(...args: string[]): Promise<string> {
    const output = place.git && /^[\da-f]{7,64}$/.test(commit) ? await git(place.root, args) : null;
    if (output !== null) return output;
    throw new AgentpackError(
      "no-snapshot",
      `The commit ${oneLine(commit, 64)} cannot be read here.`,
      "Fetch it first.",
    );
  }
  const [leaves, skipped, blobs] = [[] as Leaf[], [] as Layout["skipped"], new Map<string, string>()];
  for (const line of records(await read("ls-tree", "-r", "-l", "-z", commit))) {
    const [, mode = "", type, id = "", size, path = ""] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)/s.exec(line) ?? [];
    if (only && !only(toText(path))) continue;
    if (type !== "blob" || Number(size) > maxFileBytes) skipped.push({ path, reason: "too-large" });
    // A repository's ids may be longer than a snapshot's.
    else leaves.push({ path, mode, oid: id.slice(0, 40) });
    blobs.set(id.slice(0, 40), id);
  }
  const { root, objects } = buildTrees(leaves);
  const bytes = async ({ oid }: Leaf) => Buffer.from(await read("cat-file", "blob", blobs.get(oid) ?? oid), "latin1");
  return { files: root, trees: objects, skipped, ignored: [], bytes };
}

import type { SkippedFile } from "@agentpack/core";
import type { CommitObject } from "isomorphic-git";
import type { RawPath } from "../files/raw-path.ts";
import { objectId } from "../objects/id.ts";
import type { ObjectReader } from "../objects/read.ts";
import { decodeTree, encodeTree, FILE, FOLDER } from "../objects/tree.ts";

/** What a tree of files cannot say: which paths are skipped rather than absent, and which were ignored. Raw paths. */
export interface Meta {
  skipped: SkippedFile[];
  ignored: RawPath[];
  /** The files of secrets that it holds, because someone asked. */
  secrets?: RawPath[];
}

/** A snapshot is a commit of two things: the tree `files`, and the blob `meta.json`. */
export interface Layout extends Meta {
  files: string;
}

export interface EncodedSnapshot {
  id: string;
  meta: Buffer;
  top: Buffer;
  commit: CommitObject;
  commitBytes: Buffer;
}

// No parent and a fixed time: the same content has the same id, and dropping one snapshot never touches another.
const AUTHOR = { name: "Agentpack", email: "snapshot@agentpack.invalid", timestamp: 1e9, timezoneOffset: 0 };
const SIGNATURE = `${AUTHOR.name} <${AUTHOR.email}> ${AUTHOR.timestamp} +0000`;
const MESSAGE = "Snapshot\n";

export function encodeSnapshot({ files, skipped, ignored, secrets }: Layout): EncodedSnapshot {
  const meta = Buffer.from(
    `${JSON.stringify({ format: 1, skipped, ignored, secrets: secrets?.length ? secrets : undefined })}\n`,
    "latin1",
  );
  const top = encodeTree([
    { path: "files", mode: FOLDER, oid: files },
    { path: "meta.json", mode: FILE, oid: objectId("blob", meta) },
  ]);
  const tree = objectId("tree", top);
  const commitBytes = Buffer.from(`tree ${tree}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\n${MESSAGE}`);
  const id = objectId("commit", commitBytes);
  return {
    id,
    meta,
    top,
    commitBytes,
    commit: { tree, parent: [], author: AUTHOR, committer: AUTHOR, message: MESSAGE },
  };
}

export async function decodeSnapshot(commit: Buffer, read: ObjectReader): Promise<Layout> {
  const top = decodeTree(await read("tree", commit.toString("latin1", "tree ".length, "tree ".length + 40)));
  const [files, meta] = ["files", "meta.json"].map((name) => top.find((entry) => entry.path === name));
  if (!files || !meta) throw new Error("it lacks its list of files");
  const { skipped, ignored, secrets } = JSON.parse((await read("blob", meta.oid)).toString("latin1")) as Partial<Meta>;
  if (!Array.isArray(skipped) || !Array.isArray(ignored)) throw new Error("it lacks its list of skipped files");
  return { files: files.oid, skipped, ignored, secrets };
}
